# All that buyers read. The other languages are translated from this file.
# docs/guides/languages.md says how a shop changes any of it.

## Formats. A pattern takes numbers with leading zeros.

language-name = English
decimal-mark = .
money-format = { $amount } { $currency }
date-format = { $year }-{ $month }-{ $day }

## Every page

skip-to-content = Skip to content
my-orders = My orders
sign-in = Sign in
sign-out = Sign out
page-not-started = This page has not started. Buying needs JavaScript: reload it, or open it in another browser.
terms = Terms
privacy = Privacy
language = Language
link-from-shop-expired = The link from the shop has expired. Please sign in again.
switch-to-another-account = Switch to another account?
link-another-buyer-than-one = This link is for another buyer than the one who is signed in here. Switch only if it is your own.
switch = Switch
stay-as-i-am = Stay as I am
signed-in-as-email = Signed in as { $email }

## The front page

nothing-on-sale-right-now = Nothing is on sale right now. Please come back soon.
go-to-the-sale = Go to the sale
sales = Sales
on-sale-now = On sale now
coming-up = Coming up
ended = Ended
current-round = Current round
starts-in-time = Starts in { $time }
for-everybody-in-time = For everybody in { $time }
units-left = { $units } left

## Accounts

forgot-your-password = Forgot your password?
email = Email
send-me-a-link = Send me a link
create-an-account = Create an account
name-optional = Name (optional)
password = Password
at-least-8-characters = 8 characters or more
i-have-an-account = I have an account
if-email-account = If this e-mail has an account, a message with a link is on its way.
email-or-password-wrong = The e-mail or the password is wrong.

## My orders

no-orders-yet = You have no orders yet.
show-more = Show more
a-past-sale = A past sale

## A sale's page

starts-in = Starts in
days = days
hours = hours
minutes = minutes
seconds = seconds
your-order = Your order
waiting-room = Waiting room
stop-waiting = Stop waiting
your-entry = Your entry
product = Product
option = Option
quantity = Quantity
access-code = Access code
the-presale-is-on = The presale is on. If you were invited, you need no code.
sign-in-to-buy = Sign in to buy
some-orders-not-paid-yet = Some orders are not paid yet. If one lapses, this page lets you buy again.
fill-in-details-now = Fill in your details now
then-only-pay = Then you only have to pay. They stay in this tab until you have an order.
raffle = Raffle
not-open-yet = Not open yet
buy-in-the-presale = Buy in the presale
buy-now = Buy now
sold-out = Sold out
paused = Paused
enter-the-raffle = Enter the raffle
enter-the-waiting-room = Enter the waiting room
join-the-waiting-list = Join the waiting list
buy-or-enter-waiting-room = Buy, or enter the waiting room
open-the-red-packet = Open the red packet
claim-it = Claim it
photo-number = Photo { $number }
presale-invited-buyers-those-with = A presale for invited buyers and those with an access code starts on { $time }.
sale-by-invitation = This sale is by invitation.
sale-some-shop-customers-only = This sale is for some of the shop's customers only.
need-confirmed-email = You need a confirmed e-mail.
account-must-from-before-time = Your account must be from before { $time }.
if-order-lapses-unpaid = If your order lapses unpaid, you cannot order again.
once-times-orders-lapsed-unpaid = Once { $times } of your orders have lapsed unpaid, you cannot order again.
up-units-each-buyer = Up to { $units } for each buyer
units-of-stock-left = { $units } of { $stock } left
ends-in-time = Ends in { $time }
presale = Presale
on-sale = On sale
called-off = Called off
free = Free
from-amount = From { $amount }
usually = Usually
in-shares-random-shares = in { $shares } random shares
days-d-time = { $days } d { $time }
do-not-remind-me = Do not remind me
remind-me = Remind me
will-email-before-starts = We will e-mail you before it starts.
getting-it-for-you = Getting it for you…
the-sale-is-open = The sale is open.
it-is-very-busy = It is very busy. We keep trying for you, so there is no need to reload.
need-invitation-or-access-code = You need an invitation or an access code for the presale.
this-is-a-preview = This is a preview. Nothing can be bought here.

## Amounts

goods = Goods
shipping = Shipping
depends-on-the-country = Depends on the country
percent-tax = { $percent }% tax
total-before-shipping = Total before shipping
total = Total
includes-percent-tax = Includes { $percent }% tax

## The checkout

pay-by-card = Pay by card
pay-with-alipay = Pay with Alipay
pay-in-the-sandbox = Pay in the sandbox
pay-another-way = Pay another way
pay-at-the-shop = Pay at the shop
many-paying-at-once = Many are paying at once. Please stay here: your order is kept while you wait.
pay-now = Pay now
yes = Yes
no = No
delivery-to = Delivery to
your-details = Your details
continue = Continue
save = Save
change-your-details = Change your details
please-choose = Please choose
full-name = Full name
country = Country
street-and-number = Street and number
flat-floor-or-company-optional = Flat, floor or company (optional)
postal-code = Postal code
city = City
state-or-region-optional = State or region (optional)
phone-optional = Phone (optional)
label-optional = { $label } (optional)
read-them = Read them
i-accept-the-terms = I accept the terms.
your-payment-has-begun = Your payment has begun, so the price of shipping cannot change.
please-fill-this-in = Please fill this in.
tick-go-on = Please tick this to go on.
shop-does-not-deliver-there = The shop does not deliver there.
not-phone-number = That is not a phone number.
please-check-this = Please check this.

## Raffles and waiting lists

in-draw = You are in the draw. If you win, your order appears here.
become-order = It has become your order.
were-not-drawn-first = You were not drawn first, and are on the waiting list in drawn order.
on-waiting-list = You are on the waiting list. If your turn comes, your order appears here.
no-longer-on-waiting-list = You are no longer on the waiting list.
withdraw = Withdraw
leave-the-list = Leave the list
give-up-your-place = Give up your place?
keep-it = Keep it
your-place-in-line = Your place in line
your-ticket = Your ticket
drawn = Drawn
the-draw = The draw
entries = Entries
hash-of-the-seed = Hash of the seed
seed = Seed
hash-of-the-list = Hash of the list
the-list-of-tickets = The list of tickets
anybody-can-work-winners-out = Anybody can work the winners out again:
seed-fixed-already = The seed is fixed already. Note its hash, and you can check the draw afterwards.

## An order

confirming = Confirming
awaiting-payment = Awaiting payment
paid = Paid
fulfilled = Fulfilled
cancelled = Cancelled
expired = Expired
refunded = Refunded
not-completed = Not completed
you-are-in = You are in. We are confirming your order.
reserved = It is reserved for you. Pay in time to keep it.
it-is-yours = It is yours. Thank you!
shop-shipped-or-handed-over = The shop has shipped it or handed it over.
this-order-was-cancelled = This order was cancelled.
was-not-paid-in-time = It was not paid in time, so it is no longer reserved.
whatever-paid-will-returned = Whatever you paid for it will be returned to you.
we-are-sorry = We are sorry: we accepted your order, but could not keep it. You owe nothing.
your-turn-has-come = Your turn has come.
won-raffle = You have won the raffle!
opened = Opened
lucky-share-red-packet-yours = Lucky you! This share of the red packet is yours.
claimed = Claimed
yours-show-or-enter-code-redeem = It is yours. Show or enter the code to redeem it.
yours-there-nothing-pay = It is yours, and there is nothing to pay.
time-is-up = Time is up
cancel-this-order = Cancel this order?
goes-back-on-sale-at = It goes back on sale at once, and somebody else may get it.
cancel-the-order = Cancel the order
cancel = Cancel
redeemed = Redeemed
carrier = Carrier
tracking-number = Tracking number
reason = Reason
your-share = Your share
print-them = Print them
time-left-to-pay = Time left to pay
owed-back-to-you = Owed back to you
order = Order
receipt = Receipt

## Refusals

sorry-sold-out-others-were = Sorry, it has sold out. Others were a moment quicker.
fewer-left-than-asked = Fewer are left than you asked for. Try a smaller quantity.
sale-not-started-yet = The sale has not started yet.
this-sale-has-ended = This sale has ended.
shop-paused-sale = The shop has paused this sale. Keep this page open: it goes on by itself.
already-order-in-sale = You already have an order in this sale.
that-took-too-long = That took too long. Please try again.
order-changed-in-meantime = This order has changed in the meantime, so that is no longer possible.
please-sign-in-again = Please sign in again.
there-account-with-email-already = There is an account with this e-mail already. Sign in, or reset its password.
sign-in-at-shop = Please sign in at the shop.
cannot-take-part-in-sale = You cannot take part in this sale.
not-access-code-presale = That is not an access code for this presale.
confirm-email-first = Please confirm your e-mail first, with the link that we sent you.
account-too-new-sale = Your account is too new for this sale.
left-too-many-orders-unpaid = You have left too many orders unpaid in this sale.
browser-check-did-not-get = Your browser's check did not get through. Please try again.
sale-needs-secure-connection = This sale needs a secure connection. Please open it with https.
you-have-stopped-waiting = You have stopped waiting. Your place is kept if you come back.
on-waiting-list-leave-buy-something = You are on the waiting list. Leave it to buy something else.
entry-in-sale-already = You have an entry in this sale already.
draw-under-way = The draw is under way.
no-more-entries-can-taken = No more entries can be taken.
price-just-gone-up = The price has just gone up. Nothing was ordered: please look again, and press if you still want it.
shop-needs-details-first = The shop needs your details first. Please reload the page.
payment-on-its-way = Your payment is on its way. We tell you when it has arrived.
way-paying-does-not-work = This way of paying does not work for this order. Please tell the shop.
was-too-many-tries = That was too many tries. Please wait a moment.
cannot-get-through-right-now = We cannot get through right now. Please try again in a moment.
cannot-find-any-more = We cannot find that any more.
not-valid-email = That is not a valid e-mail.
password-needs-8-characters-or = The password needs 8 characters or more.
name-too-long = That name is too long.
more-than-one-buyer-may = That is more than one buyer may have.
that-did-not-work = That did not work. Please reload the page and try again.

## The waiting room

at-the-start = At the start, everybody here is shuffled. Coming earlier gains nothing.
it-has-sold-out = It has sold out. Stay, and you join the waiting list in your turn.
when-your-turn-comes = When your turn comes, we get it for you. Reloading keeps your place.
under-a-minute = Under a minute
about-minutes-min = About { $minutes } min
people-waiting = People waiting
we-will-order = We will order
expected-wait = Expected wait

## Receipts and tickets

includes-tax-of-amount = includes tax of { $amount }
tax-id = Tax ID
paid-on = Paid on
paid-with = Paid with
when = When
where = Where
class = Class
name = Name
print = Print
payment-was-test = This payment was a test. No money has moved.
number = Number
from = From
to = To
refunds = Refunds
your-tickets = Your tickets
ticket-refunded = This ticket has been refunded.

## Pages that links in mails lead to

we-are-busy = We are busy. Please try again in a moment.
link-not-valid = This link is not valid, or no longer is.
that-did-not-work-text = That did not work
see-what-on-sale = See what is on sale
this-order-is-paid = This order is paid.
this-order-is-fulfilled = This order is fulfilled.
order-was-not-paid-in = This order was not paid in time.
this-order-is-refunded = This order is refunded.
could-not-complete-order = We could not complete this order. You owe nothing.
sale-called-off = The sale has been called off.
pay-by = Pay by
track-the-parcel = Track the parcel
print-the-tickets = Print the tickets
pay = Pay
this-is-a-sandbox = This is a sandbox: no money moves.
pretend-to-pay = Pretend to pay
confirm-your-email = Confirm your e-mail
one-press-done = One press, and it is done.
your-email-is-confirmed = Your e-mail is confirmed.
thank-you = Thank you
will-signed-out-everywhere = You will be signed out everywhere.
reset-your-password = Reset your password
new-password-8-characters-or = New password, of 8 characters or more
sign-in-with-new-password = Sign in with your new password.
done = Done
will-get-no-more-reminders = You will get no more reminders or news about this sale.
unsubscribe = Unsubscribe
unsubscribed = Unsubscribed
taken-off-sale-list = We have taken you off this sale's list.

## Mails

subject-got-it = You got it: { $item }
subject-turn-come = Your turn has come: { $item }
subject-won-raffle = You won the raffle: { $item }
subject-called-off = Called off: { $item }
your-order-is-refunded = Your order is refunded, and your money will be returned to you.
your-order-is-cancelled = Your order is cancelled. You owe nothing.
subject-order-exchanged = Your order has been exchanged: { $item }
now-as-below = It is now as below, for the same amount.
subject-on-its-way = On its way: { $item }
order-sent = Your order has been sent.
yours-paid = It is yours, and it is paid for.
subject-opened-red-packet = You have opened a red packet: { $item }
lucky-share-yours = Lucky you! This share of it is yours.
subject-code = Your code: { $item }
subject-payment-received = Payment received: { $item }
thank-order-paid = Thank you. Your order is paid.
subject-order-expired = Your order has expired: { $item }
subject-could-not-complete-order = We could not complete your order for { $item }
subject-order-refunded = Your order is refunded: { $item }
subject-part-order-refunded = A part of your order is refunded: { $item }
rest-order-stays-as = The rest of your order stays as it is.
item = Item
refund = Refund
units-taken-back = Units taken back
code = Code
shop-needs-few-details-from = The shop needs a few details from you.
shipping-added-once-given-address = Shipping is added once you have given your address.
complete-your-order = Complete your order
pay-for-your-order = Pay for your order
see-your-order = See your order
can-choose-new-password-within = You can choose a new password within an hour.
confirm-within-three-days-address = Please confirm within three days that this address is yours.
confirm-your-address = Confirm your address
if-did-not-ask = If you did not ask for this, you can ignore this mail.
sale = Sale
starts = Starts
asked-reminded = You have asked to be reminded. Sign in before the start, so that you are ready.
subject-starting-soon = Starting soon: { $item }
subject-test = [Test] { $subject }

## Who is buying

continue-with-provider = Continue with { $provider }
provider-sign-in-failed = That sign-in did not go through. Please try again.
sign-in-without-password = Sign in without a password
we-will-email-code = We will e-mail you a code.
confirm-address-once = One more step, this time only: confirm your e-mail address with a code.
email-me-a-code = E-mail me a code
code-is-on-its-way = Look in your inbox. The code is good for 10 minutes.
get-a-new-code = Get a new code
code-is-wrong = The code is wrong or too old. After five tries you need a new one.
your-sign-in-code = Your code to sign in
type-code-within-ten-minutes = Type this code on our page within 10 minutes. Do not give it to anybody.
my-account = My account
recent-sign-ins = Recent sign-ins
sign-ins-are-kept = We keep them for 90 days.
code-by-email = Code by e-mail
from-the-shop = From the shop
sign-out-everywhere = Sign out everywhere
delete-my-account = Delete my account
deleting-cannot-be-undone = Your name and addresses are removed from your orders, and your raffle entries end. Save your tickets and receipts first. This cannot be undone.
delete-for-good = Delete for good
keep-my-account = Keep my account
an-order-is-still-open = An order of yours is still to be paid, sent or paid back, or its event is still to come. Try again after that.
mailbox-takes-part-already = It is one for each person, and another account with your mailbox takes part already.
type-the-letters = Type what you see
picture-with-letters = A picture of six characters. If you cannot see it, use the button after the field.
letters-and-digits = Six letters and digits
letters-were-wrong = That was not right. Here is a new picture.
another-picture = Another picture
cannot-see-picture = I cannot see the picture
browser-checks-instead = Your browser does a check instead. That can take a minute.
sale-needs-the-letters = To take part, type the characters in the picture.
drand-round = Round of drand
