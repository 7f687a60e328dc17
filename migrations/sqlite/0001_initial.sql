-- The tables of mysql/0001_initial.sql, which explains them, and the sessions.

CREATE TABLE accounts (
    id             TEXT NOT NULL PRIMARY KEY,
    email          TEXT NOT NULL,
    email_key      TEXT NOT NULL UNIQUE,
    name           TEXT NOT NULL,
    locale         TEXT,
    created_at_ms  INTEGER NOT NULL,
    verified_at_ms INTEGER
) STRICT;

CREATE TABLE passwords (
    account_id TEXT NOT NULL PRIMARY KEY,
    hash       TEXT NOT NULL,
    generation INTEGER NOT NULL,
    set_at_ms  INTEGER NOT NULL,
    FOREIGN KEY (account_id) REFERENCES accounts (id) ON DELETE CASCADE
) STRICT;

CREATE TABLE account_mails (
    account_id      TEXT NOT NULL,
    event           TEXT NOT NULL,
    requested_at_ms INTEGER NOT NULL,
    taken           INTEGER NOT NULL,
    PRIMARY KEY (account_id, event),
    FOREIGN KEY (account_id) REFERENCES accounts (id) ON DELETE CASCADE
) STRICT;

CREATE INDEX account_mails_to_take ON account_mails (taken);

CREATE TABLE sessions (
    token_hash    BLOB NOT NULL PRIMARY KEY,
    account_id    TEXT NOT NULL,
    generation    INTEGER NOT NULL,
    -- A seckill.v1.Session.
    session       BLOB NOT NULL,
    expires_at_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX sessions_by_expiry ON sessions (expires_at_ms);

-- An account's sessions of a generation below this have ended.
CREATE TABLE session_floors (
    account_id    TEXT NOT NULL PRIMARY KEY,
    generation    INTEGER NOT NULL,
    expires_at_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE items (
    id          INTEGER NOT NULL PRIMARY KEY,
    name        TEXT NOT NULL,
    description TEXT NOT NULL,
    image_url   TEXT
) STRICT;

CREATE TABLE pictures (
    name    TEXT NOT NULL PRIMARY KEY,
    content BLOB NOT NULL
) STRICT;

CREATE TABLE sales (
    id              INTEGER NOT NULL PRIMARY KEY,
    item_id         INTEGER NOT NULL REFERENCES items (id),
    reference       TEXT UNIQUE,
    currency        TEXT NOT NULL,
    starts_at_ms    INTEGER NOT NULL,
    ends_at_ms      INTEGER NOT NULL,
    max_quantity    INTEGER NOT NULL,
    pay_within_secs INTEGER NOT NULL,
    visibility      TEXT NOT NULL,
    time_zone       TEXT NOT NULL,
    send_mail       INTEGER NOT NULL,
    paused_at_ms    INTEGER,
    version         INTEGER NOT NULL,
    log_head        INTEGER NOT NULL,
    active_until_ms INTEGER NOT NULL,
    next_expiry_ms  INTEGER,
    sold_out_at_ms  INTEGER,
    rules           BLOB,
    open_entries    INTEGER NOT NULL DEFAULT 0,
    blocked         INTEGER NOT NULL DEFAULT 0,
    claimed         INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX sales_by_expiry ON sales (next_expiry_ms);
CREATE INDEX sales_by_activity ON sales (active_until_ms);
CREATE INDEX sales_by_start ON sales (starts_at_ms, id);

CREATE TABLE variants (
    sale_id    INTEGER NOT NULL,
    id         INTEGER NOT NULL,
    position   INTEGER NOT NULL,
    name       TEXT NOT NULL,
    sku        TEXT,
    price      INTEGER NOT NULL,
    list_price INTEGER,
    PRIMARY KEY (sale_id, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE stocks (
    sale_id    INTEGER NOT NULL,
    variant_id INTEGER NOT NULL,
    stock      INTEGER NOT NULL,
    available  INTEGER NOT NULL,
    held       INTEGER NOT NULL,
    PRIMARY KEY (sale_id, variant_id),
    CONSTRAINT never_oversold CHECK (available >= 0)
) STRICT, WITHOUT ROWID;

CREATE TABLE orders (
    sale_id       INTEGER NOT NULL,
    id            INTEGER NOT NULL,
    variant_id    INTEGER NOT NULL,
    holder        BLOB NOT NULL,
    buyer_kind    TEXT NOT NULL,
    buyer         TEXT NOT NULL,
    email         TEXT,
    locale        TEXT,
    status        TEXT NOT NULL DEFAULT 'unpaid',
    version       INTEGER NOT NULL DEFAULT 1,
    quantity      INTEGER NOT NULL,
    amount        INTEGER NOT NULL,
    created_at_ms INTEGER NOT NULL,
    pay_by_ms     INTEGER,
    paid_at_ms    INTEGER,
    reason        TEXT,
    refund_due    INTEGER NOT NULL DEFAULT 0,
    metadata      TEXT,
    source        TEXT,
    share         INTEGER,
    live          INTEGER AS (CASE WHEN status IN ('unpaid', 'paid', 'fulfilled') THEN 1 END),
    PRIMARY KEY (sale_id, id)
) STRICT;

CREATE UNIQUE INDEX one_live_order_each ON orders (holder, sale_id, live);
CREATE INDEX orders_by_deadline ON orders (sale_id, status, pay_by_ms);

CREATE TABLE order_history (
    sale_id  INTEGER NOT NULL,
    order_id INTEGER NOT NULL,
    version  INTEGER NOT NULL,
    at_ms    INTEGER NOT NULL,
    status   TEXT NOT NULL,
    action   TEXT NOT NULL,
    actor    TEXT NOT NULL,
    PRIMARY KEY (sale_id, order_id, version)
) STRICT, WITHOUT ROWID;

CREATE TABLE payments (
    sale_id        INTEGER NOT NULL,
    order_id       INTEGER NOT NULL,
    position       INTEGER NOT NULL,
    id             TEXT NOT NULL UNIQUE,
    amount         INTEGER NOT NULL,
    currency       TEXT NOT NULL,
    state          TEXT NOT NULL,
    received_at_ms INTEGER NOT NULL,
    changed_at_ms  INTEGER NOT NULL,
    PRIMARY KEY (sale_id, order_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE entries (
    holder        BLOB NOT NULL,
    sale_id       INTEGER NOT NULL,
    id            INTEGER NOT NULL,
    ticket        INTEGER NOT NULL,
    variant_id    INTEGER NOT NULL,
    buyer_kind    TEXT NOT NULL,
    buyer         TEXT NOT NULL,
    email         TEXT,
    locale        TEXT,
    quantity      INTEGER NOT NULL,
    amount        INTEGER NOT NULL,
    created_at_ms INTEGER NOT NULL,
    state         TEXT NOT NULL,
    place         INTEGER NOT NULL,
    won           INTEGER NOT NULL,
    PRIMARY KEY (holder, sale_id)
) STRICT;

CREATE UNIQUE INDEX entries_by_ticket ON entries (sale_id, ticket);
CREATE INDEX entries_in_line ON entries (sale_id, state, variant_id, place);

CREATE TABLE raffles (
    sale_id INTEGER NOT NULL PRIMARY KEY,
    drawn   INTEGER NOT NULL,
    record  BLOB NOT NULL
) STRICT;

CREATE INDEX raffles_to_draw ON raffles (drawn);

CREATE TABLE list_members (
    sale_id INTEGER NOT NULL,
    list    TEXT NOT NULL,
    who     TEXT NOT NULL,
    PRIMARY KEY (sale_id, list, who)
) STRICT, WITHOUT ROWID;

CREATE INDEX list_members_by_who ON list_members (who);

CREATE TABLE codes (
    code           TEXT NOT NULL PRIMARY KEY,
    sale_id        INTEGER NOT NULL,
    variant_id     INTEGER NOT NULL,
    order_id       INTEGER,
    redeemed_at_ms INTEGER,
    redemption     TEXT
) STRICT, WITHOUT ROWID;

CREATE INDEX codes_by_order ON codes (sale_id, order_id, variant_id);

CREATE TABLE operators (
    name          TEXT NOT NULL PRIMARY KEY,
    role          TEXT NOT NULL,
    token_hash    BLOB NOT NULL,
    generation    INTEGER NOT NULL,
    created_at_ms INTEGER
) STRICT;

INSERT INTO operators (name, role, token_hash, generation) VALUES ('admin', 'admin', x'', 0);

CREATE TABLE operator_log (
    id       INTEGER NOT NULL PRIMARY KEY,
    at_ms    INTEGER NOT NULL,
    operator TEXT NOT NULL,
    action   TEXT NOT NULL,
    sale_id  INTEGER,
    order_id INTEGER,
    detail   TEXT NOT NULL
) STRICT;

CREATE INDEX operator_log_by_sale ON operator_log (sale_id, id);

CREATE TABLE uptime (
    id              INTEGER NOT NULL PRIMARY KEY,
    beat_at_ms      INTEGER NOT NULL,
    outage_began_ms INTEGER NOT NULL,
    grace_until_ms  INTEGER NOT NULL
) STRICT;

INSERT INTO uptime (id, beat_at_ms, outage_began_ms, grace_until_ms) VALUES (1, 0, 0, 0);

CREATE TABLE sale_log (
    sale_id INTEGER NOT NULL,
    number  INTEGER NOT NULL,
    at_ms   INTEGER NOT NULL,
    entries INTEGER NOT NULL,
    record  BLOB NOT NULL,
    PRIMARY KEY (sale_id, number)
) STRICT;

CREATE TABLE traffic (
    sale_id   INTEGER NOT NULL,
    at_secs   INTEGER NOT NULL,
    report_id INTEGER NOT NULL,
    outcome   TEXT NOT NULL,
    answers   INTEGER NOT NULL,
    PRIMARY KEY (sale_id, at_secs, report_id, outcome)
) STRICT, WITHOUT ROWID;

CREATE INDEX traffic_by_time ON traffic (at_secs);

CREATE TABLE worker_leases (
    number     INTEGER NOT NULL PRIMARY KEY,
    token      TEXT NOT NULL,
    until_ms   INTEGER NOT NULL,
    beat_at_ms INTEGER
) STRICT;

INSERT INTO worker_leases (number, token, until_ms)
WITH RECURSIVE series (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM series WHERE n < 1023)
SELECT n, '', 0 FROM series;

CREATE TABLE delivery_cursors (
    sale_id INTEGER NOT NULL PRIMARY KEY,
    number  INTEGER NOT NULL
) STRICT;

CREATE TABLE deliveries (
    id              INTEGER NOT NULL PRIMARY KEY,
    channel         TEXT NOT NULL,
    event           TEXT NOT NULL,
    event_at_ms     INTEGER NOT NULL,
    sale_id         INTEGER,
    order_id        INTEGER,
    account_id      TEXT,
    version         INTEGER NOT NULL,
    status          TEXT,
    refund_due      INTEGER NOT NULL,
    state           TEXT NOT NULL,
    attempts        INTEGER NOT NULL,
    trying_since_ms INTEGER NOT NULL,
    due_at_ms       INTEGER,
    last_error      TEXT,
    traceparent     TEXT NOT NULL
) STRICT;

CREATE INDEX deliveries_by_due_time ON deliveries (channel, due_at_ms);
CREATE INDEX deliveries_by_order ON deliveries (sale_id, order_id);
CREATE UNIQUE INDEX one_delivery_each_request ON deliveries (account_id, event, version);

-- Left to itself, the planner expects ten orders in a sale, and reads through all of them rather than
-- use an index. These are the proportions of a large shop: rows, then rows for each key prefix.
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 (tbl, idx, stat) VALUES
    ('orders', 'sqlite_autoindex_orders_1', '10000000 100000 1'),
    ('orders', 'one_live_order_each', '10000000 3 1 1'),
    ('orders', 'orders_by_deadline', '10000000 100000 30000 100');
ANALYZE sqlite_schema;

CREATE TABLE schema_info (
    version            INTEGER NOT NULL,
    compatible_version INTEGER NOT NULL
) STRICT;

INSERT INTO schema_info (version, compatible_version) VALUES (1, 1);
