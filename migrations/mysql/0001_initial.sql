-- Times are milliseconds since 1970, so that no server's or session's time zone matters.
-- Text that must compare exactly is VARBINARY: collations ignore case or trailing spaces.
-- Tables written under a sale's lock have no foreign keys: each would cost a lookup per row.

CREATE TABLE accounts (
    id             CHAR(36) CHARACTER SET ascii NOT NULL PRIMARY KEY,
    email          VARCHAR(254) NOT NULL,
    -- The address in lower case.
    email_key      VARBINARY(1016) NOT NULL UNIQUE,
    name           VARCHAR(200) NOT NULL,
    locale         VARCHAR(35),
    created_at_ms  BIGINT NOT NULL,
    verified_at_ms BIGINT
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

CREATE TABLE passwords (
    account_id CHAR(36) CHARACTER SET ascii NOT NULL PRIMARY KEY,
    hash       VARCHAR(255) NOT NULL,
    generation BIGINT NOT NULL,
    set_at_ms  BIGINT NOT NULL,
    FOREIGN KEY (account_id) REFERENCES accounts (id) ON DELETE CASCADE
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

-- The latest request for each kind of mail.
CREATE TABLE account_mails (
    account_id      CHAR(36) CHARACTER SET ascii NOT NULL,
    event           VARCHAR(16) NOT NULL,
    requested_at_ms BIGINT NOT NULL,
    -- Whether the notification service has stored it.
    taken           BOOLEAN NOT NULL,
    PRIMARY KEY (account_id, event),
    FOREIGN KEY (account_id) REFERENCES accounts (id) ON DELETE CASCADE,
    INDEX account_mails_to_take (taken)
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

CREATE TABLE items (
    id          BIGINT NOT NULL PRIMARY KEY,
    name        VARCHAR(200) NOT NULL,
    description MEDIUMTEXT NOT NULL,
    image_url   VARCHAR(2048)
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

CREATE TABLE pictures (
    name    VARBINARY(40) NOT NULL PRIMARY KEY,
    content MEDIUMBLOB NOT NULL
) ENGINE = InnoDB;

-- A sale's row is the lock on its stock, its orders and its log.
CREATE TABLE sales (
    id               BIGINT NOT NULL PRIMARY KEY,
    item_id          BIGINT NOT NULL,
    reference        VARBINARY(800) UNIQUE,
    currency         CHAR(3) NOT NULL,
    starts_at_ms     BIGINT NOT NULL,
    ends_at_ms       BIGINT NOT NULL,
    max_quantity     INT NOT NULL,
    pay_within_secs  INT NOT NULL,
    visibility       VARCHAR(16) NOT NULL,
    time_zone        VARCHAR(64) NOT NULL,
    send_mail        BOOLEAN NOT NULL,
    paused_at_ms     BIGINT,
    version          BIGINT NOT NULL,
    log_head         BIGINT NOT NULL,
    -- The later of the sale's end and its last change.
    active_until_ms  BIGINT NOT NULL,
    -- No unpaid order is due before this.
    next_expiry_ms   BIGINT,
    sold_out_at_ms   BIGINT,
    -- A seckill.v1.Rules; NULL for a plain sale. seckill.v1.Sale explains the three counts.
    rules            BLOB,
    open_entries     BIGINT NOT NULL DEFAULT 0,
    blocked          BIGINT NOT NULL DEFAULT 0,
    claimed          BIGINT NOT NULL DEFAULT 0,
    INDEX sales_by_expiry (next_expiry_ms),
    INDEX sales_by_activity (active_until_ms),
    INDEX sales_by_start (starts_at_ms, id),
    FOREIGN KEY (item_id) REFERENCES items (id)
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

CREATE TABLE variants (
    sale_id    BIGINT NOT NULL,
    id         BIGINT NOT NULL,
    position   INT NOT NULL,
    name       VARCHAR(200) NOT NULL,
    sku        VARCHAR(200),
    price      BIGINT NOT NULL,
    list_price BIGINT,
    PRIMARY KEY (sale_id, id)
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

CREATE TABLE stocks (
    sale_id    BIGINT NOT NULL,
    variant_id BIGINT NOT NULL,
    stock      BIGINT NOT NULL,
    available  BIGINT NOT NULL,
    held       BIGINT NOT NULL,
    PRIMARY KEY (sale_id, variant_id),
    CONSTRAINT never_oversold CHECK (available >= 0)
) ENGINE = InnoDB;

CREATE TABLE orders (
    sale_id       BIGINT NOT NULL,
    id            BIGINT NOT NULL,
    variant_id    BIGINT NOT NULL,
    holder        BINARY(16) NOT NULL,
    buyer_kind    VARCHAR(8) NOT NULL,
    buyer         VARBINARY(255) NOT NULL,
    email         VARCHAR(254),
    locale        VARCHAR(35),
    status        VARCHAR(16) CHARACTER SET ascii NOT NULL DEFAULT 'unpaid',
    version       INT NOT NULL DEFAULT 1,
    quantity      INT NOT NULL,
    amount        BIGINT NOT NULL,
    created_at_ms BIGINT NOT NULL,
    pay_by_ms     BIGINT,
    paid_at_ms    BIGINT,
    reason        VARCHAR(32),
    refund_due    BIGINT NOT NULL DEFAULT 0,
    -- A JSON object of strings.
    metadata      TEXT,
    -- NULL for a purchase.
    source        VARCHAR(16) CHARACTER SET ascii,
    share         BIGINT,
    -- NULL for a dead order, and NULLs never clash in a unique index.
    live          BOOLEAN AS (CASE WHEN status IN ('unpaid', 'paid', 'fulfilled') THEN 1 END) STORED,
    PRIMARY KEY (sale_id, id),
    -- It also finds a buyer's orders. Holders are random, so each index on them costs every
    -- purchase a page write of its own.
    UNIQUE INDEX one_live_order_each (holder, sale_id, live),
    INDEX orders_by_deadline (sale_id, status, pay_by_ms)
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

-- Every change to an order after its creation.
CREATE TABLE order_history (
    sale_id  BIGINT NOT NULL,
    order_id BIGINT NOT NULL,
    version  BIGINT NOT NULL,
    at_ms    BIGINT NOT NULL,
    status   VARCHAR(16) NOT NULL,
    action   VARCHAR(32) NOT NULL,
    actor    VARCHAR(220) NOT NULL,
    PRIMARY KEY (sale_id, order_id, version)
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

CREATE TABLE payments (
    sale_id        BIGINT NOT NULL,
    order_id       BIGINT NOT NULL,
    position       BIGINT NOT NULL,
    id             VARBINARY(255) NOT NULL UNIQUE,
    amount         BIGINT NOT NULL,
    currency       CHAR(3) NOT NULL,
    state          VARCHAR(16) NOT NULL,
    received_at_ms BIGINT NOT NULL,
    changed_at_ms  BIGINT NOT NULL,
    PRIMARY KEY (sale_id, order_id, position)
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

-- A buyer's latest entry in a sale. seckill.v1.Entry explains the columns.
CREATE TABLE entries (
    holder        BINARY(16) NOT NULL,
    sale_id       BIGINT NOT NULL,
    id            BIGINT NOT NULL,
    ticket        BIGINT NOT NULL,
    variant_id    BIGINT NOT NULL,
    buyer_kind    VARCHAR(8) NOT NULL,
    buyer         VARBINARY(255) NOT NULL,
    email         VARCHAR(254),
    locale        VARCHAR(35),
    quantity      INT NOT NULL,
    amount        BIGINT NOT NULL,
    created_at_ms BIGINT NOT NULL,
    state         VARCHAR(16) CHARACTER SET ascii NOT NULL,
    place         BIGINT NOT NULL,
    won           INT NOT NULL,
    PRIMARY KEY (holder, sale_id),
    UNIQUE INDEX entries_by_ticket (sale_id, ticket),
    INDEX entries_in_line (sale_id, state, variant_id, place)
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

CREATE TABLE raffles (
    sale_id BIGINT NOT NULL PRIMARY KEY,
    drawn   BOOLEAN NOT NULL,
    -- A seckill.v1.Raffle.
    record  BLOB NOT NULL,
    INDEX raffles_to_draw (drawn)
) ENGINE = InnoDB;

-- Invitation and block lists. Each row has a buyer's id, or an address in lower case.
CREATE TABLE list_members (
    sale_id BIGINT NOT NULL,
    list    VARCHAR(8) CHARACTER SET ascii NOT NULL,
    who     VARBINARY(512) NOT NULL,
    PRIMARY KEY (sale_id, list, who),
    INDEX list_members_by_who (who)
) ENGINE = InnoDB;

-- The key is why no code goes out twice, in one sale or in several.
CREATE TABLE codes (
    code           VARBINARY(200) NOT NULL PRIMARY KEY,
    sale_id        BIGINT NOT NULL,
    variant_id     BIGINT NOT NULL,
    -- NULL for an uploaded code that is still to go out.
    order_id       BIGINT,
    redeemed_at_ms BIGINT,
    -- The reference that it was redeemed with.
    redemption     VARBINARY(800),
    INDEX codes_by_order (sale_id, order_id, variant_id)
) ENGINE = InnoDB;

-- seckill.v1.Operator explains the columns.
CREATE TABLE operators (
    name          VARBINARY(400) NOT NULL PRIMARY KEY,
    role          VARCHAR(16) NOT NULL,
    token_hash    VARBINARY(32) NOT NULL,
    generation    BIGINT NOT NULL,
    created_at_ms BIGINT
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

INSERT INTO operators (name, role, token_hash, generation) VALUES ('admin', 'admin', '', 0);

CREATE TABLE operator_log (
    id       BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    at_ms    BIGINT NOT NULL,
    operator VARCHAR(200) NOT NULL,
    action   VARCHAR(40) NOT NULL,
    sale_id  BIGINT,
    order_id BIGINT,
    detail   VARCHAR(2000) NOT NULL,
    INDEX operator_log_by_sale (sale_id, id)
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

-- One row: the gateways' last heartbeat, and the grace after the last gap in them.
CREATE TABLE uptime (
    id              BIGINT NOT NULL PRIMARY KEY,
    beat_at_ms      BIGINT NOT NULL,
    outage_began_ms BIGINT NOT NULL,
    grace_until_ms  BIGINT NOT NULL
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

INSERT INTO uptime (id, beat_at_ms, outage_began_ms, grace_until_ms) VALUES (1, 0, 0, 0);

CREATE TABLE sale_log (
    sale_id BIGINT NOT NULL,
    number  BIGINT NOT NULL,
    at_ms   BIGINT NOT NULL,
    entries INT NOT NULL,
    -- A seckill.v1.LogRecord.
    record  MEDIUMBLOB NOT NULL,
    PRIMARY KEY (sale_id, number)
) ENGINE = InnoDB;

-- seckill.v1.TrafficCount explains the columns.
CREATE TABLE traffic (
    sale_id   BIGINT NOT NULL,
    at_secs   BIGINT NOT NULL,
    report_id BIGINT NOT NULL,
    outcome   VARCHAR(32) NOT NULL,
    answers   BIGINT NOT NULL,
    PRIMARY KEY (sale_id, at_secs, report_id, outcome),
    INDEX traffic_by_time (at_secs)
) ENGINE = InnoDB, CHARACTER SET ascii;

CREATE TABLE worker_leases (
    number     INT NOT NULL PRIMARY KEY,
    token      VARCHAR(36) NOT NULL,
    until_ms   BIGINT NOT NULL,
    beat_at_ms BIGINT
) ENGINE = InnoDB, CHARACTER SET ascii;

-- Two series of 32, since MariaDB stops a recursion after 1,000 steps.
INSERT INTO worker_leases (number, token, until_ms)
WITH RECURSIVE series (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM series WHERE n < 31)
SELECT high.n * 32 + low.n, '', 0 FROM series high CROSS JOIN series low;

-- The notification service's tables: how far it has read each log, and what it has to send.
CREATE TABLE delivery_cursors (
    sale_id BIGINT NOT NULL PRIMARY KEY,
    number  BIGINT NOT NULL
) ENGINE = InnoDB;

-- seckill.v1.Delivery explains the columns.
CREATE TABLE deliveries (
    id              BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    channel         VARCHAR(8) NOT NULL,
    event           VARCHAR(16) NOT NULL,
    event_at_ms     BIGINT NOT NULL,
    sale_id         BIGINT,
    order_id        BIGINT,
    account_id      CHAR(36) CHARACTER SET ascii,
    version         BIGINT NOT NULL,
    status          VARCHAR(16),
    refund_due      BIGINT NOT NULL,
    state           VARCHAR(8) NOT NULL,
    attempts        BIGINT NOT NULL,
    trying_since_ms BIGINT NOT NULL,
    -- NULL once there is nothing left to try.
    due_at_ms       BIGINT,
    last_error      VARCHAR(200),
    traceparent     VARCHAR(55) NOT NULL,
    INDEX deliveries_by_due_time (channel, due_at_ms),
    INDEX deliveries_by_order (sale_id, order_id),
    UNIQUE INDEX one_delivery_each_request (account_id, event, version)
) ENGINE = InnoDB, CHARACTER SET utf8mb4;

-- Last, so that the row's presence means that all of the above is there.
CREATE TABLE schema_info (
    version            INT NOT NULL,
    -- The oldest schema version whose release can still use this database.
    compatible_version INT NOT NULL
) ENGINE = InnoDB;

INSERT INTO schema_info (version, compatible_version) VALUES (1, 1);
