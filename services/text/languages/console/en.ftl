# All that operators read in the console. The other languages are translated from this file.

## Pages' titles

admin-sales = Sales
admin-sign-in = Sign in
admin-new-sale = New sale
# One flash sale: an offer with a start, an end and a stock.
admin-sale = Sale
admin-edit-sale = Edit the sale
admin-orders = Orders
admin-order = Order
# In a raffle or on a waiting list.
admin-entries = Entries
admin-lists = Lists
admin-write-to-people = Write to people
admin-parcels = Parcels
admin-campaigns = Campaigns
admin-campaign = Campaign
# Where tickets are checked.
admin-door = Door
admin-items = Items
admin-new-item = New item
admin-edit-item = Edit the item
admin-refunds-due = Refunds due
admin-report = Report
admin-messages = Messages
admin-operator-log = Operator log
# The shop's staff who use the console.
admin-operators = Operators

## Every page

admin-skip-to-content = Skip to content
admin-console = Console
admin-refunds = Refunds
admin-log = Log
admin-language = Language
admin-sign-out = Sign out
admin-test-mode = Test mode.
# Their names follow.
admin-test-providers = Payments through these providers move no real money:
admin-signed-out = Your sign-in has ended. Sign in again in another tab, and then retry here.
admin-no-answer = There was no answer from the server.
# Closes a dialog without doing anything.
admin-back = Back
admin-read-only = { $name } (read-only)
admin-show-more = Show more
# With the last digits of its id.
admin-sale-by-id = Sale …{ $digits }
admin-bad-amount = { $field }: write it like { $example }, with no separator for thousands.

## Several pages

# Of the system's parts.
admin-health = Health
admin-starts = Starts
admin-item = Item
admin-state = State
admin-price = Price
admin-available = Available
# Units that are reserved for orders that are not paid yet.
admin-held = Held
admin-sold = Sold
admin-name = Name
admin-description = Description
admin-stock = Stock
admin-tab-title = { $name } · Console
admin-shop-page = Shop page
admin-export-orders = Export orders
admin-edit = Edit
admin-variant = Variant
admin-revenue = Revenue
admin-part-of-all = { $part } of { $all }
admin-codes = Codes
# Such as a concert.
admin-event = Event
admin-venue = Venue
admin-only-for = Only for
admin-tax = Tax
admin-product = Product
admin-sku = SKU
admin-add-variant = Add a variant
admin-add-it = Add it
admin-why = Why
admin-when = When
admin-who = Who
admin-who-may-buy = Who may buy
admin-remove = Remove
admin-actions = Actions
admin-buyer = Buyer
# In place of a buyer whose data has been erased.
admin-erased = Erased
admin-quantity = Quantity
admin-status = Status
admin-code = Code
# The recipients of a message or a parcel.
admin-to = To
admin-what = What
# In a filter.
admin-any = Any
# The buyer has asked their bank for a chargeback.
admin-disputed = Disputed
admin-total = Total
admin-confirm = Confirm
admin-on-its-way = On its way
admin-failed = Failed
admin-show = Show
# A column: the sale or order that the row concerns.
admin-about = About

## Signing in

admin-sign-in-heading = Sign in to the console
admin-token = Operator token
admin-sign-in-hint = The one that an admin gave you, or SECKILL_ADMIN_TOKEN.
admin-wrong-token = That is not an operator's token.

## The overview

admin-overview = Overview
admin-today = Today
admin-last-7-days = Last 7 days
admin-last-30-days = Last 30 days
admin-after-refunds = after refunds
admin-units-sold = Units sold
admin-paid-orders = Paid orders
admin-needs-attention = Needs attention
admin-all-is-well = Nothing, for now.
admin-attention-parcels = Orders to send for { $item }: { $orders }
admin-attention-more-parcels = More sales with orders to send: { $sales }
admin-attention-refunds = Orders that are owed money: { $orders }
admin-attention-failed = Some mails or webhooks have failed for good.
admin-mail-folder = Mail is only saved to a folder, and reaches no buyer. Set SECKILL_SMTP_URL to send it.
# Sales that have begun and not ended.
admin-live-now = Live now
admin-nothing-live = No sale is running.
admin-nothing-next = No sale is planned.
admin-show-all = Show all { $sales }
admin-set-up = Set up your shop: { $done } of { $steps } done
admin-to-do = To do
admin-step-brand = Add your name and logo
admin-step-brand-hint = Buyers see them on every page and in every mail.
admin-step-imprint = Add your imprint
admin-step-imprint-hint = Your legal name and address go on pages, mails and receipts.
admin-step-payments = Take payments
admin-step-payments-sandbox = Payments are only pretended. Set SECKILL_STRIPE_SECRET_KEY, or connect Alipay or your own checkout, and switch the sandbox off.
admin-step-payments-by-hand = For now you mark orders as paid yourself. Set SECKILL_STRIPE_SECRET_KEY, or connect Alipay or your own checkout.
admin-step-mail = Send mail
admin-step-sale = Create your first sale
admin-step-sale-hint = Save it as a draft, and preview it before anybody sees it.

## The shop's name, look and imprint

admin-shop = Shop
admin-look = Name and look
admin-shop-name = Shop name
admin-colour = Colour
admin-logo = Logo
admin-imprint = Imprint
admin-imprint-hint = It stands at the foot of every page and mail, and on receipts.
admin-legal-name = Legal name
admin-tax-id = VAT or tax number
admin-postal-address = Postal address
admin-terms-url = Link to your terms
admin-privacy-url = Link to your privacy notice
admin-mail-footer = Words at the end of every mail
admin-from-setting = A setting of the server gives this.
admin-shop-saved = Saved. Pages and mails show it within a few seconds.

## Importing sales

# A verb.
admin-import = Import
admin-import-sales = Import sales
# The columns' names stay as they are.
admin-import-hint = A CSV, xlsx or ods file with the columns name, price, stock, starts and ends, or Shopify's or WooCommerce's product export. Add a column variant for sizes. Nothing is saved until you have seen the preview.
admin-import-options = Where the file does not say
admin-date-order = Order of dates
admin-decimal-mark = Decimal mark
admin-ask-if-unclear = Ask if it is unclear
admin-day-first = Day, month, year
admin-month-first = Month, day, year
admin-year-first = Year, month, day
admin-encoding = Encoding
admin-ignore-columns = Columns to skip, one on each line
admin-choose-file-again = The file has changed. Choose it again.
admin-import-found = Sales: { $sales }. Units: { $units }.
admin-import-yes = Import them
admin-bad-count = { $field }: write a whole number, like 1000, with no separator for thousands.
admin-bad-duration = { $field }: write a number, or a length like 90s, 15m or 2h.
admin-file-too-large = The file is larger than { $mib } MiB. Split it.
admin-sheet = Sheet
admin-column = Column
admin-length = Length
admin-how-to-read = If the file is not understood
admin-columns-read = Columns read
admin-columns-not-read = Not read
admin-first-values = Found
admin-skipped-rows = Skipped
admin-please-check = Please check
admin-import-update = Update the sales that an earlier import has made
admin-import-counts = New: { $fresh }. Changed: { $changed }. The same: { $same }.
admin-changed-field = What changes
admin-changed-from = Before
admin-changed-to = After
admin-list-would-add = Add { $changed } to the list?
admin-list-would-remove = Take { $changed } off the list?
admin-list-save = Save the list

## One sale's report

admin-tax-and-refunds = Tax and refunds by day
admin-sold-over-time = Units sold over time
admin-sold-in-all = Units sold in all: { $units }
admin-by-variant = By variant
# People who came to the waiting room, or entered the raffle.
admin-queued = Queued
# People who got an order.
admin-bought = Bought
admin-of-queued = { $share } of those who queued
admin-of-bought = { $share } of those who bought

## Pictures that nothing uses

admin-unused-pictures = Unused pictures
admin-no-unused-pictures = Every picture is in use.
admin-file-size = File size
admin-kilobytes = { $size } kB
admin-delete-all = Delete all
admin-delete-pictures-title = Pictures to delete: { $pictures }
admin-delete-pictures-hint = Mails that were sent with them no longer show them. A form that is still open loses what was uploaded in it.

## The lists of sales and campaigns

admin-no-sales = There is no sale yet.
admin-no-sale-matches = No sale matches.
admin-sale-search = Product, SKU or reference
# "Held" units are in orders that are not paid yet.
admin-round-figures = Sales: { $sales } · Sold: { $sold } of { $stock } · Held: { $held }
admin-new-campaign = New campaign
admin-no-campaigns = There is no campaign yet. A campaign groups sales, and has a page of its own.
admin-pause-all = Pause all
admin-pause-all-title = Pause all sales of “{ $name }”?
# A hold reserves units for an unpaid order.
admin-pause-all-hint = Nothing is sold and no hold expires until you resume.
admin-pause-all-yes = Pause them
admin-resume-all = Resume all
admin-resume-all-title = Resume all sales of “{ $name }”?
admin-resume-all-hint = Selling goes on at once in the sales that have begun.
admin-resume-all-yes = Resume them
admin-end-all = End all
admin-end-all-title = End all sales of “{ $name }”?
admin-end-all-hint = Nobody can buy any more, in later rounds either. Orders can still be paid.
admin-end-all-yes = End them
admin-campaign-empty = It has no sale yet. Make one, or choose the campaign in a sale's form.
admin-move-title = Move the rounds that have not begun
admin-move-hint = They keep their lengths and the time between them.
admin-next-round-starts = The next round starts ({ $zone })
admin-move-yes = Move them
# A button: move the rounds to another time.
admin-move = Move
admin-edit-campaign = Edit the campaign
admin-save = Save

## A sale's live view

admin-preview = Preview
admin-mailings = Reminders, messages and the call-off
admin-held-hint = not paid yet
admin-sold-hint = paid or fulfilled
# Purchases that are accepted, and not yet written to the database.
admin-backlog = Confirming
admin-backlog-hint = bought a moment ago
# A length of time follows.
admin-sold-out-after = Sold out after
admin-traffic = Purchases a second, on all gateways
# In the chart's legend: the moment at which it sold out.
admin-sell-out = sell-out
admin-time-shown = Time shown
# The past 60 seconds.
admin-last-minute = Last minute
admin-last-ten-minutes = Last 10 minutes
admin-last-hour = Last hour
# The past 24 hours.
admin-last-day = Last day
admin-opening-minute = The opening minute
admin-rules = Rules
admin-refusals = Reasons for refusal
admin-audit = Audit
admin-audit-now = Check now
admin-not-sold-out = Not yet
admin-sold-out-in-presale = In the presale
admin-window = { $start } to { $end }
admin-window-in-zone = { $start } to { $end } ({ $zone })
# Below the number of available units.
admin-of-stock = of { $stock }
admin-off-sale = Off sale
admin-accepted = { $purchases } accepted
admin-refused = { $purchases } refused
admin-no-refusals = Nobody was refused in this time.
admin-stale = These figures are not up to date. { $why }
admin-consistent = Consistent
admin-inconsistent = Inconsistent
admin-codes-redeemed = Codes redeemed
# A time follows.
admin-audited-at = Checked
admin-no-verdict = No verdict
admin-chart-peak = At the peak, { $accepted } accepted and { $refused } refused a second
# This and the next three are listed beside "Only for".
admin-for-verified = verified e-mails
admin-for-invited = invited buyers
admin-for-older-accounts = accounts from before { $time }
# Buyers who left fewer orders than that unpaid.
admin-for-few-lapses = fewer than { $orders } lapsed
# This and the next two are listed beside "Asks for".
admin-asks-address = an address
admin-asks-question = “{ $question }”
admin-asks-consent = consent to the terms
# All other countries, in "Shipping to".
admin-other-countries = all others
admin-percent-included = { $percent }%, included
admin-percent-added = { $percent }%, added
# When the raffle is drawn.
admin-drawn = Drawn
admin-at-the-end = At the end
# The random seed of a raffle's draw.
admin-seed-hash = Hash of the seed
# A sum of money that is split into random shares (hongbao).
admin-red-packet = Red packet
admin-unclaimed = Unclaimed
admin-presale-from = Presale from
admin-its-campaign = Its campaign
admin-waiting-room = Waiting room
admin-pass-rate = { $passes } passes a second
admin-arrived = Have arrived
admin-in-line = Still in line
admin-on-waiting-list = On the waiting list
# A proof of work, against bots.
admin-challenge = Challenge
admin-challenge-keys = { $keys } keys
admin-asks-for = Asks for
admin-shipping-to = Shipping to { $countries }

## What can be done to a sale

# A verb.
admin-pause = Pause
admin-pause-title = Pause “{ $name }”?
admin-pause-hint = Nothing is sold and no hold expires until you resume. Orders can still be paid or cancelled, and a waiting list gets what is freed.
admin-pause-yes = Pause the sale
admin-resume = Resume
admin-resume-title = Resume “{ $name }”?
admin-resume-hint = Selling goes on at once. Holds whose time ran out during the pause expire now.
admin-resume-yes = Resume the sale
# A verb.
admin-end = End
admin-end-title = End “{ $name }”?
admin-end-hint = Nobody can buy any more, and the waiting list closes; a raffle is drawn. Orders can still be paid.
admin-end-yes = End the sale
admin-variant-stock-now = { $name } (now { $stock })
admin-total-stock-now = Total stock (now { $stock })
admin-restock-hint = Give the new total, held and sold units included.
admin-restock-title = Change the stock
admin-restock-yes = Set the stock
admin-call-off-hint = Selling stops for good. Unpaid orders are cancelled, and paid ones are refunded. Everybody is told why. It cannot be undone.
admin-call-off-hint-no-mail = Selling stops for good. Unpaid orders are cancelled, and paid ones are refunded. Nobody gets an e-mail, as the sale sends none. It cannot be undone.
admin-call-off-title = Call off “{ $name }”?
admin-refund-fulfilled = Refund fulfilled orders too
admin-call-off-yes = Call it off
admin-embed-title = Put it on your site
admin-embed-hint = This shows the countdown, the price and a button that leads to the sale.
admin-embed-snippet = Paste this into your page
admin-done = Done
admin-duplicate-title = Duplicate “{ $name }”?
admin-duplicate-hint = The copy is a draft that starts a week later, with the same terms and stock and none of the lists.
admin-duplicate-yes = Make the copy
admin-delete-title = Delete “{ $name }”?
admin-delete-hint = Only a sale that has no orders can be deleted. Its lists and reminders go with it.
admin-delete-yes = Delete the sale
# A verb.
admin-duplicate = Duplicate
admin-delete = Delete
admin-restock = Restock
admin-embed = Embed
# Cancel the whole sale, with all of its orders.
admin-call-off = Call off

## A sale's form

admin-price-and-stock = Price and stock
admin-add-product = Add a product
admin-kind = Kind
admin-kind-sale = Sale: first come, first served
admin-kind-raffle = Raffle: drawn at the end
admin-kind-red-packet = Red packet: random shares
admin-none = None
admin-generate-codes = Generated for each paid unit
admin-upload-codes = Uploaded later; they make the stock
admin-packet-total = Sum to split
admin-currency = Currency
admin-currency-hint = Three letters, such as USD or CNY
# "Most" is the upper limit.
admin-most-units = Most units for one buyer
admin-minutes-to-pay = Minutes to pay
admin-ends = Ends
admin-time-zone = Time zone
admin-visibility = Visibility
admin-public-hint = Public: in the storefront's list
admin-unlisted-hint = Unlisted: for those with the link
admin-draft-hint = Draft: for operators only
admin-send-mail = Send buyers mail about their orders
admin-save-sale = Save the sale
admin-its-page = Its page
admin-variant-label = Your word for the variants
admin-variant-label-example = Such as Size
admin-use-markdown = Descriptions are Markdown: **bold**, lists, headings and links
admin-start-is = It starts at { $utc }. On this device's clock, that is { $local }.
admin-already-ended = The sale would have ended already.
admin-variant-example = Size or class
admin-list-price = List price
# A checkbox: this variant is offered.
admin-variant-on-sale = On sale
admin-a-new-item = A new item
admin-sizes = Sizes, one on each line
admin-stock-of-each = Stock of each
admin-event-section = Presale, event and campaign
admin-presale-starts = A presale starts
admin-presale-hint = For the invitation list and for access codes. Both are under Lists.
admin-event-begins = The event begins
admin-event-ends = The event is over
admin-event-hint = These times are in the sale's time zone. For tickets, choose generated codes above.
admin-event-needs-start = Say when the event begins.
admin-checkout = Checkout
admin-ask-address = Ask for a delivery address
admin-shipping-hint = Name countries by their codes, such as DE, AT. A * stands for all others. With no rate, you deliver everywhere for free.
admin-add-rate = Add a shipping rate
admin-tax-percent = Tax in percent
admin-tax-is = The tax is
admin-tax-included = Included in the prices
admin-tax-added = Added to the prices
admin-add-question = Add a question
admin-ask-consent = Buyers must accept the terms
admin-terms-url-missing = Give the address of your terms under Shop, so that buyers can read them.
admin-answer-text = A text
admin-answer-choice = One of a list
# A checkbox.
admin-answer-tick = A tick
admin-countries = Countries
admin-shipping-price = Shipping price
admin-choices = Choices, one on each line
admin-question = Question
admin-answer = Answer
admin-required = Required
admin-per-unit = For each unit
admin-fairness = Fairness
admin-has-room = Waiting room: shuffle those who come before the start
# A pass lets one buyer out of the waiting room to buy.
admin-passes-per-second = Passes a second
admin-turn-seconds = Seconds to use a turn
admin-has-waiting-list = Waiting list: offer freed units in order
admin-has-challenge = Challenge: a check before the pass
# Cryptographic keys.
admin-work = Work, in keys to derive
admin-only-verified = Only verified e-mails
admin-only-invited = Only the invitation list
# A date follows.
admin-only-older-accounts = Only accounts from before
admin-only-claim = Only JWTs with the claim
admin-claim-example = Such as tier=gold
# "Most" is the upper limit. An order lapses when it is left unpaid.
admin-most-lapses = Most lapsed orders for one buyer
admin-time-twice = In { $zone }, { $time } comes twice, as the clocks go back. Choose another time, or UTC.
admin-time-skipped = In { $zone }, { $time } does not exist, as the clocks go forward. Choose another time, or UTC.

## Items

admin-put-on-sale = Put on sale
admin-no-items = There is no item yet.
admin-save-item = Save the item
admin-picture = Picture
admin-picture-hint = JPEG, PNG, WebP or GIF. A large one is scaled down.
# The picture's URL.
admin-picture-url = Or its address
admin-more-photos = More photos
admin-photo-alt = Photo { $number }
admin-remove-photo = Take it out
admin-picture-alt = The item's picture
admin-uploading = Uploading…
admin-upload-failed = The picture was not uploaded. Choose another, or save again to go without.

## Entries

# A position in a raffle's result or a waiting list.
admin-place = Place
# A column: when the entry was made.
admin-entry-made = Made
# Entered the raffle, or joined the waiting list.
admin-no-entries = Nobody has entered or joined.

## A sale's lists

admin-list = List
admin-invited-buyers = Invited buyers
admin-blocked-buyers = Blocked buyers
admin-access-codes = Access codes for the presale
# A noun: whether to add or to take off.
admin-list-change = Change
admin-list-add = Add them
admin-list-remove = Take them off
admin-list-lines = One on each line
admin-list-example = E-mails, buyers' ids or codes
admin-list-file = Or a file
admin-change-list = Change the list
admin-invited-count = Invited: { $size }
admin-blocked-count = Blocked: { $size }
admin-access-count = Access codes: { $size }
admin-codes-count = Codes left: { $size }
admin-list-empty = None.
admin-list-unused = The sale is open to all. Edit it to admit only these.
admin-lines-or-file = Give either lines or a file.
# Past tense: so many lines were read.
admin-list-removed = Read { $lines }, and removed { $changed }.
admin-list-added = Read { $lines }, and added { $changed }.

## Writing to people

# "Its" is the sale's.
admin-to-buyers = Its buyers
admin-to-waiting-list = Its waiting list
admin-to-entrants = Its entrants
admin-to-reminders = Those who want a reminder
admin-subject = Subject
admin-text = Text
admin-preview-and-send = Preview and send
admin-send-test = Send a test
admin-audience-empty = Nobody is in that group.
admin-send-to-one = Send this to 1 person?
admin-send-to-people = Send this to { $people } people?
admin-send-it = Send it
admin-sent-to-one = It is on its way to 1 person.
admin-sent-to-people = It is on its way to { $people } people.
admin-test-address = E-mail
admin-test-sent = A test is on its way to { $email }.
admin-reminder = Reminder
admin-mailing-call-off = Call-off
admin-mailing-test = Test
admin-mailing-done = Done: { $people }
admin-mailing-waiting = { $people } waiting
admin-one-address = one address
# A column: when the message is sent.
admin-goes-out = Goes out
admin-progress = Progress
admin-no-mailings = Nothing has been sent yet.

## Parcels

admin-packing-csv = Packing list as CSV
admin-print = Print
admin-tracking-numbers = Tracking numbers
# order_id and tracking_number stay as they are.
admin-tracking-hint = Fill in the last two columns of the packing list, or use any spreadsheet with the columns order_id and tracking_number. The orders are fulfilled, and their buyers are told.
admin-file = File
admin-default-carrier = Carrier, for rows that name none
admin-check-file = Check the file
admin-reading-orders = Reading the orders…
admin-units = Units
admin-to-send = To send: { $parcels }
admin-without-details = { $buyers } more have not given their details
admin-more-in-csv = there are more in the CSV
admin-no-parcels = No paid order is waiting to be sent.
# A number is a tracking number.
admin-rows-left-out = Rows that have their number already: { $unchanged }. Rows without a number: { $skipped }.
admin-nothing-new = The file has nothing new. { $why }
admin-ship-one = Fulfil 1 order?
admin-ship-many = Fulfil { $orders } orders?
admin-ship-yes = Fulfil and tell the buyers
admin-shipped = Fulfilled: { $orders }.

## Orders

admin-order-search = Name, e-mail, order number or payment id
admin-search = Search
# Owed to the buyer.
admin-owed = { $amount } owed
admin-refund-failed = Refund failed
admin-no-details = No details yet
admin-customer = Customer
# A column: when the order was placed.
admin-placed = Placed
admin-fulfil-all-title = Fulfil all paid orders?
admin-fulfil-all-hint = Every paid order of “{ $name }” is noted as shipped or handed over, whatever the filter.
admin-fulfil-all-yes = Fulfil them
admin-export-payments = Export payments
admin-fulfil-all = Fulfil all paid
admin-no-refunds = No refund is due.
admin-no-orders = No order matches.

## One order

admin-details = Details
admin-history = History
admin-payments = Payments
admin-returns = Refunds and disputes
admin-mark-paid = Mark as paid
admin-mark-paid-title = Mark as paid?
admin-mark-paid-hint = This records a payment made outside the checkout.
# Give more time to pay.
admin-extend = Extend
admin-extend-title = Extend?
admin-extend-hint = The buyer gets longer to pay.
admin-more-minutes = More minutes
# Cancels the order; it does not close a dialog.
admin-cancel = Cancel
admin-cancel-title = Cancel?
admin-cancel-hint = Its units go back on sale at once.
# Note the order as shipped or handed over.
admin-fulfil = Fulfil
admin-fulfil-title = Fulfil?
admin-fulfil-hint = This notes that it has been shipped or handed over. With a tracking number, the buyer is told.
admin-correct-tracking = Correct the tracking
admin-correct-tracking-title = Correct the tracking?
admin-correct-tracking-hint = The buyer is told the new number.
# A verb: for another variant.
admin-exchange = Exchange
admin-exchange-title = Exchange?
admin-exchange-hint = The order gets another variant and keeps its amount. A fulfilled one has to be sent again.
# A verb.
admin-refund = Refund
admin-refund-title = Refund?
admin-refund-hint = With no amount and no units, it refunds all that is left, and the order ends.
admin-retry-refund = Retry the refund
admin-retry-refund-title = Retry the refund?
admin-retry-refund-hint = The provider is asked again to send what has failed.
admin-mark-refunded = Mark as paid back
admin-mark-refunded-title = Mark as paid back?
admin-mark-refunded-hint = This records that you have returned all that was owed.
admin-payment = Payment
admin-amount = Amount
# A column: the payment provider.
admin-provider = Through
# A column: when the payment came.
admin-received = Received
# A column: who did it.
admin-actor = By
admin-yes = Yes
admin-no = No
admin-buyer-details = The buyer's details
admin-not-given = Not given yet
admin-delivery-to = Delivery to
admin-phone = Phone
admin-terms-accepted = Terms accepted
admin-taken-back = { $units } taken back
admin-of-that-shipping = Of that, shipping
admin-of-that-tax = Of that, { $percent }% tax
# An amount follows.
admin-refunded-amount = Refunded
admin-order-number = Order { $number }
admin-receipt = Receipt
# The item's name at the time of the purchase follows.
admin-bought-as = Bought as
admin-email = Email
admin-carrier = Carrier
admin-tracking-number = Tracking number
admin-payment-refused = Payment refused
# A deadline follows.
admin-pay-by = Pay by
# Where the order came from: the waiting list or the raffle.
admin-source = From the
# The buyer's share of a red packet.
admin-share = Share
admin-code-refunded = Code, refunded
admin-code-redeemed = Code, redeemed { $time }
# The reason follows.
admin-rejected-as = Rejected as
# $name is the name of a field that the buyer filled in.
admin-from-buyer = From the buyer: { $name }
admin-no-payments = No payment.
admin-tracking-link = Link to the tracking
admin-variant-left = { $variant } ({ $units } left)
admin-variant-off-sale = { $variant } (off sale)
# The variant that the order is exchanged for.
admin-exchange-for = For
admin-exchange-restock = Put the old units back on sale
admin-restock-unless-gone = Back on sale, unless shipped or used
admin-restock-always = Put them back on sale
admin-restock-never = Take them out of the stock
admin-being-sent = Being sent
admin-paid-back = Paid back
admin-failed-dealt-with = Failed, dealt with
admin-dispute-lost = Dispute lost
admin-dispute-won = Dispute won
admin-code-used = Used
admin-refund-by-provider = The provider sends the money back by itself.
admin-refund-by-you = The money is listed as owed back. Your checkout, or you, must return it.
admin-refund-units = Units to take back
admin-refund-up-to = Up to { $amount }
admin-refund-reason = Reason, which the buyer is told
# What happens to the refunded units follows.
admin-refund-restock = The units
# A column: the id that the payment provider uses.
admin-id-at-provider = At the provider

## The report

admin-export-csv = Export as CSV
admin-all-sales = All sales
admin-from-date = From
# The last day of the report.
admin-to-date = To
admin-adding-up = Adding up the orders…
admin-report-hint = Revenue includes shipping and tax. A payment counts on the day that it came and a refund on the day that it was granted, in the sale's time zone.
admin-shipping = Shipping
admin-tax-refunded = Tax refunded
admin-day = Day
admin-report-empty = Nothing was paid in this time.

## The door

# The event.
admin-choose-event = Choose it first
admin-scan = Scan with the camera
admin-only-check = Only check it
admin-check-in = Check in
admin-name-or-email = Name or e-mail
admin-find = Find
admin-ticket-valid = Valid
admin-ticket-used = Already used
admin-ticket-refunded = Refunded
admin-other-event = For another event
admin-choose-event-first = Choose the event first.
admin-checked-in-by = Checked in { $time }, by { $name }
admin-checked-in-at = Checked in { $time }
admin-check-in-undone = Check-in undone
admin-undo-check-in = Undo the check-in
admin-unknown-code = Unknown code
admin-checking = Checking…
admin-ticket-let-in = Valid, checked in
admin-door-no-answer = No answer: try again
admin-stop-camera = Stop the camera
admin-let-in = Let in
admin-no-guest = Nobody has that name.
# A button: look at a code without using it up.
admin-check = Check
admin-camera-needs-https = The camera works only on a page with https.
admin-camera-refused = The camera cannot be used. Allow it for this page, or type the code.

## Mails and webhooks

admin-pending = Pending
admin-sent = Sent
admin-skipped = Skipped
admin-only-in-folder = only saved to the folder
admin-resend-all = Send all again
admin-resend-all-title = Send all again?
admin-resend-all-hint = Every failed mail and webhook is tried for three more days.
admin-try-all = Try all now
admin-try-all-title = Try all now?
admin-try-all-hint = Every mail and webhook that waits for its next try is tried now.
admin-resent = On their way: { $messages }.
admin-send = Send
admin-resend = Send again
admin-delivery-what = { $channel }: { $event }
admin-an-account = An account
admin-tries = Tries
# No mail or webhook.
admin-no-deliveries = There is none.

## The operator log

admin-detail = Detail
admin-log-empty = Nothing has been done yet.

## Operators

admin-add-operator = Add an operator
admin-token-hint = It is shown only now. It works for the console, the command line and the API.
admin-role-support-hint = Support: can look, and change nothing
admin-role-admin-hint = Admin: can do everything
admin-role-door-hint = Door: checks tickets, and sees nothing else
admin-any-sale = Any sale
admin-role = Role
admin-token-of = The token of { $name }
admin-built-in-token = Its token is SECKILL_ADMIN_TOKEN
admin-token-ends = The present token stops working, and they are signed out.
admin-change-role = Change role
admin-role-of = The role of { $name }
admin-new-token = New token
admin-new-token-title = A new token for { $name }?
admin-remove-title = Remove { $name }?
# A column: when the operator was added.
admin-added-at = Added
admin-add = Add

## A sale's state

admin-sale-upcoming = Coming up
admin-sale-presale = Presale
# Can be bought now; not "reduced".
admin-sale-open = On sale
admin-sale-sold-out = Sold out
admin-sale-paused = Paused
admin-sale-ended = Ended
admin-sale-called-off = Called off

## An order's status

admin-order-queued = Confirming
admin-order-unpaid = Awaiting payment
admin-order-paid = Paid
# Shipped or handed over.
admin-order-fulfilled = Fulfilled
admin-order-cancelled = Cancelled
admin-order-expired = Expired
admin-order-refunded = Refunded
admin-order-rejected = Not completed

## A sale's visibility

admin-visibility-unlisted = unlisted
admin-visibility-draft = draft

## Where a sale's codes come from

admin-codes-generated = generated
admin-codes-uploaded = uploaded

## Operators' roles

admin-role-admin = admin
admin-role-support = support
admin-role-door = door

## How a buyer signed in: through the shop, or with a local account

admin-buyer-shop = shop
admin-buyer-account = account
admin-buyer-unspecified = unspecified

## Where an order came from

admin-source-waiting-list = waiting list
admin-source-raffle = raffle

## A payment's state. An applied one has paid for its order.

admin-payment-applied = applied
admin-payment-refund-due = refund due
admin-payment-refunded = refunded

## The status of an entry in a raffle or on a waiting list

admin-entry-entered = entered
admin-entry-waiting = waiting
admin-entry-ordered = ordered
admin-entry-withdrawn = withdrawn
admin-entry-passed-over = passed over
admin-entry-closed = closed

## Who gets a message. "reminders" are those who asked for one.

admin-audience-buyers = buyers
admin-audience-waiting-list = waiting list
admin-audience-entrants = entrants
admin-audience-reminders = reminders

## How a message is sent

admin-channel-mail = mail
admin-channel-webhook = webhook

## A mail's or webhook's state

admin-delivery-pending = pending
admin-delivery-sent = sent
admin-delivery-skipped = skipped
admin-delivery-failed = failed

## What a mail or webhook is about; mostly what happened to an order

admin-on-created = created
admin-on-rejected = rejected
admin-on-paid = paid
admin-on-cancelled = cancelled
admin-on-expired = expired
admin-on-fulfilled = fulfilled
admin-on-refund-due = refund due
admin-on-refunded = refunded
admin-on-partly-refunded = partly refunded
admin-on-refund-failed = refund failed
admin-on-disputed = disputed
admin-on-updated = updated
admin-on-exchanged = exchanged
admin-on-shipped = shipped
admin-on-called-off = called off
admin-on-checked-in = checked in
admin-on-check-in-undone = check in undone
admin-on-announcement = announcement
admin-on-verify-email = verify email
admin-on-reset-password = reset password

## Why a purchase was refused, or an order rejected

admin-reason-sold-out = sold out
admin-reason-insufficient-stock = insufficient stock
admin-reason-already-ordered = already ordered
admin-reason-not-started = not started
admin-reason-paused = paused
admin-reason-ended = ended
admin-reason-called-off = called off
admin-reason-price-changed = price changed
admin-reason-raffle = raffle
admin-reason-on-waiting-list = on waiting list
admin-reason-invalid-pass = invalid pass
admin-reason-challenge-required = challenge required
admin-reason-invalid-proof = invalid proof
admin-reason-wrong-access-code = wrong access code
admin-reason-blocked = blocked
admin-reason-too-many-lapses = too many lapses
admin-reason-unverified-email = unverified email
admin-reason-account-too-new = account too new
admin-reason-not-invited = not invited
admin-reason-missing-claim = missing claim
admin-reason-full = full
admin-reason-invalid-request = invalid request
admin-reason-not-found = not found
admin-reason-conflict = conflict
admin-reason-rate-limited = rate limited
admin-reason-unavailable = unavailable

## The steps in an order's history. "offer" is from the waiting list, and "draw" from a raffle.

admin-history-create = create
admin-history-offer = offer
admin-history-draw = draw
admin-history-cancel = cancel
admin-history-expire = expire
admin-history-mark-paid = mark paid
admin-history-fulfil = fulfil
admin-history-exchange = exchange
admin-history-ship = ship
admin-history-call-off = call off
admin-history-extend = extend
admin-history-refund = refund
admin-history-payment = payment
admin-history-refund-succeeded = refund succeeded
admin-history-mark-refunded = mark refunded
admin-history-set-metadata = set metadata
admin-history-set-details = set details
admin-history-begin-payment = begin payment
admin-history-await-provider = await provider
admin-history-retry-refund = retry refund
admin-history-session-update = session update
admin-history-refund-update = refund update
admin-history-dispute-update = dispute update
admin-history-provider-outage = provider outage

## The operator log: a thing, and then what was done to it or which part of it was changed

admin-log-sale-create = sale create
admin-log-sale-edit = sale edit
admin-log-sale-add-variant = sale add variant
admin-log-sale-stock = sale stock
admin-log-sale-pause = sale pause
admin-log-sale-resume = sale resume
admin-log-sale-halt = sale halt
admin-log-sale-end = sale end
admin-log-sale-call-off = sale call off
admin-log-sale-remove = sale remove
admin-log-sale-list = sale list
admin-log-sale-message = sale message
admin-log-sale-export = sale export
admin-log-sale-repair = sale repair
admin-log-order-cancel = order cancel
admin-log-order-mark-paid = order mark paid
admin-log-order-fulfil = order fulfil
admin-log-order-exchange = order exchange
admin-log-order-ship = order ship
admin-log-order-call-off = order call off
admin-log-order-extend = order extend
admin-log-order-refund = order refund
admin-log-order-mark-refunded = order mark refunded
admin-log-order-retry-refund = order retry refund
admin-log-campaign-create = campaign create
admin-log-campaign-edit = campaign edit
admin-log-campaign-export = campaign export
admin-log-item-create = item create
admin-log-item-edit = item edit
admin-log-shop-edit = shop edit
admin-log-picture-delete = picture delete
admin-log-picture-upload = picture upload
admin-log-code-redeem = code redeem
admin-log-code-undo = code undo
admin-log-buyer-erase = buyer erase
admin-log-delivery-resend = delivery resend
admin-log-dead-letters-discard = dead letters discard
admin-log-operator-add = operator add
admin-log-operator-remove = operator remove
admin-log-operator-role = operator role
admin-log-operator-token = operator token
admin-log-operator-sign-out = operator sign out

## Who changed an order. "checkout" is the shop's own, and "sandbox" makes test payments.

admin-actor-buyer = buyer
admin-actor-checkout = checkout
admin-actor-sandbox = sandbox
admin-actor-system = system
admin-actor-operator = operator { $name }

## The health of a part of the system

admin-health-up = up
admin-health-degraded = degraded
admin-health-down = down
admin-health-unknown = unknown

## The parts of the system

admin-part-gateway = Gateway
admin-part-gateways = Gateways
admin-part-order-service = Order service
admin-part-database = Database
admin-part-notification-service = Notification service
admin-part-mail-folder = Mail folder
admin-part-mail-server = Mail server
admin-part-webhook-receiver = Webhook receiver

## What is said beside a part's health

admin-health-test-mode = test mode: no real money moves
admin-health-backlog = purchases wait in the backlog
admin-health-sales-stopped = its sales are stopped
admin-health-alarm = it has a memory or disk alarm
# Messages that the broker has set aside as undeliverable.
admin-health-dead-letters = it has dead letters
admin-health-slower = selling goes on, and commits are slower
admin-health-no-url = SECKILL_NOTIFICATION_URL is not set
admin-health-mails-wait = mails and webhooks wait
admin-health-running = { $gateways } running
# A request to the payment provider.
admin-health-calls = { $orders } orders wait for a call
admin-health-refunds = { $orders } orders have a failed refund
admin-health-queue = { $messages } waiting, the oldest for { $age }
admin-health-queue-error = { $messages } waiting, the oldest for { $age }: { $error }
admin-seconds = { $seconds } s
admin-minutes = { $minutes } min
admin-hours = { $hours } h

## Who is buying

admin-publish = Publish
admin-publish-title = Publish { $name }?
admin-publish-hint = Everybody can then see it on the front page, and buy from its start.
admin-publish-yes = Publish it
admin-continue-with = Continue with { $provider }
admin-no-role = The provider has signed you in, but gives you no role in this shop.
admin-provider-failed = That sign-in did not go through. The gateway's log says why.
admin-one-per-mailbox = One buyer for each mailbox: ann+1@ counts as ann@
admin-for-one-per-mailbox = one buyer for each mailbox
admin-from-drand = Draw from drand's public randomness, so that nobody can steer it
admin-drand-round = Round of drand
admin-challenge-kind = Kind of check
admin-proof-of-work = Work for the browser
admin-captcha = A picture to type, or harder work
admin-shop-blocks = Blocked in all sales
admin-log-shop-list = shop block list
admin-on-sign-in-code = sign-in code
admin-look-alikes = Look-alikes
admin-look-alikes-hint = These buyers share something, and may be one person. It only suggests: families share addresses, and a whole campus or mobile network can have one IP address.
admin-no-look-alikes = No buyers look alike.
admin-incomplete = This is incomplete: { $why }
admin-share-card = { $buyers } buyers with one card
admin-share-address = { $buyers } buyers with one delivery address
admin-share-phone = { $buyers } buyers with one phone number
admin-share-sign-in = { $buyers } buyers from one IP address
admin-has-entry = Has an entry
admin-expel = Cancel and block
admin-expel-hint = Unpaid orders are cancelled, paid ones refunded, and entries withdrawn. Fulfilled orders stay. Untick whoever may keep theirs.
admin-expel-yes = Block them
admin-block-in-shop = Block them in all sales
admin-tick-a-buyer = Tick at least one buyer.
admin-expelled = Blocked: { $blocked }. Cancelled: { $cancelled }. Refunded: { $refunded }. Withdrawn: { $withdrawn }. Left as they are: { $left }.
admin-sign-ins = The buyer's sign-ins
admin-no-sign-ins = None in the last 90 days.
admin-signed-in-at = Signed in
admin-ip-address = IP address
admin-device = Device
admin-signed-in-with = With
admin-by-password = password
admin-by-code = code by e-mail
admin-by-shop = the shop's token
