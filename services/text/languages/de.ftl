# Model-made from en.ftl.

## Formats. A pattern takes numbers with leading zeros.

language-name = Deutsch
decimal-mark = ,
money-format = { $amount } { $currency }
date-format = { $day }.{ $month }.{ $year }

## Every page

skip-to-content = Zum Inhalt springen
my-orders = Meine Bestellungen
sign-in = Anmelden
sign-out = Abmelden
page-not-started = Diese Seite wurde nicht gestartet. Zum Kaufen ist JavaScript nötig: Laden Sie sie neu oder öffnen Sie sie in einem anderen Browser.
terms = AGB
privacy = Datenschutz
language = Sprache
link-from-shop-expired = Der Link des Shops ist abgelaufen. Bitte melden Sie sich erneut an.
switch-to-another-account = Zu einem anderen Konto wechseln?
link-another-buyer-than-one = Dieser Link gehört zu einem anderen Konto als dem hier angemeldeten. Wechseln Sie nur, wenn es Ihr eigenes ist.
switch = Wechseln
stay-as-i-am = Nicht wechseln
signed-in-as-email = Angemeldet als { $email }

## The front page

nothing-on-sale-right-now = Zurzeit läuft keine Aktion. Schauen Sie bald wieder vorbei.
go-to-the-sale = Zur Aktion
sales = Aktionen
on-sale-now = Aktuelle Aktionen
coming-up = Demnächst
ended = Beendet
current-round = Aktuelle Runde
starts-in-time = Start in { $time }
for-everybody-in-time = Für alle in { $time }
units-left = Noch { $units }

## Accounts

forgot-your-password = Passwort vergessen?
email = E-Mail-Adresse
send-me-a-link = Link anfordern
create-an-account = Konto erstellen
name-optional = Name (optional)
password = Passwort
at-least-8-characters = Mindestens 8 Zeichen
i-have-an-account = Ich habe ein Konto
if-email-account = Falls es zu dieser Adresse ein Konto gibt, ist eine E-Mail mit einem Link unterwegs.
email-or-password-wrong = E-Mail-Adresse oder Passwort ist falsch.

## My orders

no-orders-yet = Sie haben noch keine Bestellungen.
show-more = Mehr anzeigen
a-past-sale = Frühere Aktion

## A sale's page

starts-in = Start in
days = Tage
hours = Stunden
minutes = Minuten
seconds = Sekunden
your-order = Ihre Bestellung
waiting-room = Warteraum
stop-waiting = Nicht mehr warten
your-entry = Ihre Teilnahme
product = Produkt
option = Variante
quantity = Menge
access-code = Zugangscode
the-presale-is-on = Der Vorverkauf läuft. Mit einer Einladung brauchen Sie keinen Code.
sign-in-to-buy = Zum Kaufen anmelden
some-orders-not-paid-yet = Einige Bestellungen sind noch nicht bezahlt. Läuft eine ab, können Sie hier wieder kaufen.
fill-in-details-now = Angaben schon jetzt ausfüllen
then-only-pay = Dann müssen Sie nur noch bezahlen. Ihre Angaben bleiben in diesem Tab, bis Sie eine Bestellung haben.
raffle = Verlosung
not-open-yet = Noch nicht gestartet
buy-in-the-presale = Im Vorverkauf kaufen
buy-now = Jetzt kaufen
sold-out = Ausverkauft
paused = Pausiert
enter-the-raffle = An Verlosung teilnehmen
enter-the-waiting-room = Warteraum betreten
join-the-waiting-list = Auf die Warteliste
buy-or-enter-waiting-room = Kaufen oder Warteraum betreten
open-the-red-packet = Roten Umschlag öffnen
claim-it = Jetzt sichern
photo-number = Foto { $number }
presale-invited-buyers-those-with = Ein Vorverkauf mit Einladung oder Zugangscode beginnt am { $time }.
sale-by-invitation = Für diese Aktion brauchen Sie eine Einladung.
sale-some-shop-customers-only = Diese Aktion gilt nur für bestimmte Kunden des Shops.
need-confirmed-email = Sie brauchen eine bestätigte E-Mail-Adresse.
account-must-from-before-time = Ihr Konto muss vor dem { $time } erstellt worden sein.
if-order-lapses-unpaid = Läuft Ihre Bestellung unbezahlt ab, können Sie nicht erneut bestellen.
once-times-orders-lapsed-unpaid = Wenn Sie { $times }-mal eine Bestellung unbezahlt ablaufen lassen, können Sie nicht erneut bestellen.
up-units-each-buyer = Max. { $units } pro Person
units-of-stock-left = Noch { $units } von { $stock }
ends-in-time = Endet in { $time }
presale = Vorverkauf
on-sale = Jetzt erhältlich
called-off = Abgesagt
free = Kostenlos
from-amount = Ab { $amount }
usually = Regulärer Preis
in-shares-random-shares = zufällig aufgeteilt, Anteile: { $shares }
days-d-time = { $days } T. { $time }
do-not-remind-me = Nicht erinnern
remind-me = Erinnern
will-email-before-starts = Wir erinnern Sie vor dem Start per E-Mail.
getting-it-for-you = Wir bestellen für Sie…
the-sale-is-open = Die Aktion hat begonnen.
it-is-very-busy = Der Andrang ist groß. Wir versuchen es weiter für Sie, Sie müssen nicht neu laden.
need-invitation-or-access-code = Für den Vorverkauf brauchen Sie eine Einladung oder einen Zugangscode.
this-is-a-preview = Dies ist eine Vorschau. Hier können Sie nichts kaufen.

## Amounts

goods = Warenwert
shipping = Versand
depends-on-the-country = Je nach Land
percent-tax = { $percent } % MwSt.
total-before-shipping = Gesamt ohne Versand
total = Gesamt
includes-percent-tax = Inkl. { $percent } % MwSt.

## The checkout

pay-by-card = Mit Karte bezahlen
pay-with-alipay = Mit Alipay bezahlen
pay-in-the-sandbox = Im Testmodus bezahlen
pay-another-way = Anders bezahlen
pay-at-the-shop = Beim Shop bezahlen
many-paying-at-once = Gerade bezahlen viele gleichzeitig. Bitte bleiben Sie hier: Ihre Bestellung bleibt reserviert, während Sie warten.
pay-now = Jetzt bezahlen
yes = Ja
no = Nein
delivery-to = Lieferadresse
your-details = Ihre Angaben
continue = Weiter
save = Speichern
change-your-details = Angaben ändern
please-choose = Bitte wählen
full-name = Vor- und Nachname
country = Land
street-and-number = Straße und Hausnummer
flat-floor-or-company-optional = Wohnung, Etage oder Firma (optional)
postal-code = Postleitzahl
city = Ort
state-or-region-optional = Bundesland oder Region (optional)
phone-optional = Telefon (optional)
label-optional = { $label } (optional)
read-them = AGB lesen
i-accept-the-terms = Ich akzeptiere die AGB.
your-payment-has-begun = Ihre Zahlung hat begonnen, daher können sich die Versandkosten nicht mehr ändern.
please-fill-this-in = Bitte füllen Sie dieses Feld aus.
tick-go-on = Bitte setzen Sie hier ein Häkchen, um fortzufahren.
shop-does-not-deliver-there = Dorthin liefert der Shop nicht.
not-phone-number = Das ist keine gültige Telefonnummer.
please-check-this = Bitte prüfen Sie diese Angabe.

## Raffles and waiting lists

in-draw = Sie nehmen an der Verlosung teil. Wenn Sie gewinnen, erscheint Ihre Bestellung hier.
become-order = Aus Ihrer Teilnahme ist eine Bestellung geworden.
were-not-drawn-first = Ihr Los war nicht unter den ersten. Sie stehen in der gezogenen Reihenfolge auf der Warteliste.
on-waiting-list = Sie stehen auf der Warteliste. Wenn Sie an der Reihe sind, erscheint Ihre Bestellung hier.
no-longer-on-waiting-list = Sie stehen nicht mehr auf der Warteliste.
withdraw = Nicht mehr teilnehmen
leave-the-list = Warteliste verlassen
give-up-your-place = Ihren Platz aufgeben?
keep-it = Behalten
your-place-in-line = Ihr Warteplatz
your-ticket = Ihr Los
drawn = Gezogen am
the-draw = Ziehung
entries = Teilnahmen
hash-of-the-seed = Hash des Startwerts
seed = Startwert (Seed)
hash-of-the-list = Hash der Liste
the-list-of-tickets = Liste der Lose
anybody-can-work-winners-out = Alle können das Ergebnis der Ziehung nachrechnen:
seed-fixed-already = Der Startwert steht schon fest. Notieren Sie seinen Hash, dann können Sie die Ziehung später prüfen.

## An order

confirming = Wird bestätigt
awaiting-payment = Zahlung ausstehend
paid = Bezahlt
fulfilled = Ausgeführt
cancelled = Storniert
expired = Abgelaufen
refunded = Erstattet
not-completed = Nicht zustande gekommen
you-are-in = Sie sind dabei. Wir bestätigen gerade Ihre Bestellung.
reserved = Für Sie reserviert. Bezahlen Sie rechtzeitig, damit es so bleibt.
it-is-yours = Der Artikel gehört Ihnen. Vielen Dank!
shop-shipped-or-handed-over = Der Shop hat Ihre Bestellung versandt oder übergeben.
this-order-was-cancelled = Diese Bestellung wurde storniert.
was-not-paid-in-time = Die Bestellung wurde nicht rechtzeitig bezahlt und ist nicht mehr reserviert.
whatever-paid-will-returned = Was Sie dafür bezahlt haben, wird Ihnen erstattet.
we-are-sorry = Es tut uns leid: Wir haben Ihre Bestellung angenommen, konnten sie aber nicht aufrechterhalten. Sie müssen nichts bezahlen.
your-turn-has-come = Sie sind an der Reihe.
won-raffle = Sie haben bei der Verlosung gewonnen!
opened = Geöffnet
lucky-share-red-packet-yours = Glück gehabt! Dieser Anteil am roten Umschlag gehört Ihnen.
claimed = Gesichert
yours-show-or-enter-code-redeem = Der Code gehört Ihnen. Zeigen Sie ihn zum Einlösen vor oder geben Sie ihn ein.
yours-there-nothing-pay = Der Artikel gehört Ihnen, Sie müssen nichts bezahlen.
time-is-up = Zeit abgelaufen
cancel-this-order = Diese Bestellung stornieren?
goes-back-on-sale-at = Der Artikel geht sofort zurück in den Verkauf, und jemand anderes kann ihn kaufen.
cancel-the-order = Bestellung stornieren
cancel = Stornieren
redeemed = Eingelöst
carrier = Versanddienst
tracking-number = Sendungsnummer
reason = Grund
your-share = Ihr Anteil
print-them = Tickets drucken
time-left-to-pay = Restzeit zum Bezahlen
owed-back-to-you = Ausstehende Erstattung
order = Bestellung
receipt = Zahlungsbeleg

## Refusals

sorry-sold-out-others-were = Leider ausverkauft. Andere waren einen Moment schneller.
fewer-left-than-asked = So viele sind nicht mehr verfügbar. Versuchen Sie es mit einer kleineren Menge.
sale-not-started-yet = Die Aktion hat noch nicht begonnen.
this-sale-has-ended = Diese Aktion ist beendet.
shop-paused-sale = Der Shop hat diese Aktion pausiert. Lassen Sie die Seite geöffnet: Es geht automatisch weiter.
already-order-in-sale = Sie haben in dieser Aktion bereits eine Bestellung.
that-took-too-long = Das hat zu lange gedauert. Bitte versuchen Sie es erneut.
order-changed-in-meantime = Diese Bestellung hat sich inzwischen geändert, daher ist das nicht mehr möglich.
please-sign-in-again = Bitte melden Sie sich erneut an.
there-account-with-email-already = Zu dieser E-Mail-Adresse gibt es bereits ein Konto. Melden Sie sich an oder setzen Sie das Passwort zurück.
sign-in-at-shop = Bitte melden Sie sich beim Shop an.
cannot-take-part-in-sale = Sie können an dieser Aktion nicht teilnehmen.
not-access-code-presale = Dieser Zugangscode gilt nicht für diesen Vorverkauf.
confirm-email-first = Bitte bestätigen Sie zuerst Ihre E-Mail-Adresse über den Link, den wir Ihnen gesendet haben.
account-too-new-sale = Ihr Konto ist für diese Aktion zu neu.
left-too-many-orders-unpaid = Sie haben in dieser Aktion zu viele Bestellungen nicht bezahlt.
browser-check-did-not-get = Die Prüfung Ihres Browsers ist fehlgeschlagen. Bitte versuchen Sie es erneut.
sale-needs-secure-connection = Diese Aktion erfordert eine sichere Verbindung. Bitte öffnen Sie sie mit https.
you-have-stopped-waiting = Sie warten nicht mehr. Wenn Sie zurückkommen, behalten Sie Ihren Platz.
on-waiting-list-leave-buy-something = Sie stehen auf der Warteliste. Verlassen Sie sie, um etwas anderes zu kaufen.
entry-in-sale-already = Sie nehmen an dieser Aktion bereits teil.
draw-under-way = Die Ziehung läuft.
no-more-entries-can-taken = Es sind keine weiteren Teilnahmen möglich.
price-just-gone-up = Der Preis ist gerade gestiegen. Es wurde nichts bestellt: Bitte prüfen Sie ihn und bestellen Sie erneut, wenn Sie noch möchten.
shop-needs-details-first = Der Shop braucht zuerst Ihre Angaben. Bitte laden Sie die Seite neu.
payment-on-its-way = Ihre Zahlung ist unterwegs. Wir informieren Sie, sobald sie eingegangen ist.
way-paying-does-not-work = Diese Zahlungsart funktioniert für diese Bestellung nicht. Bitte informieren Sie den Shop.
was-too-many-tries = Zu viele Versuche. Bitte warten Sie einen Moment.
cannot-get-through-right-now = Wir bekommen gerade keine Verbindung. Bitte versuchen Sie es gleich noch einmal.
cannot-find-any-more = Das können wir nicht mehr finden.
not-valid-email = Das ist keine gültige E-Mail-Adresse.
password-needs-8-characters-or = Das Passwort muss mindestens 8 Zeichen haben.
name-too-long = Dieser Name ist zu lang.
more-than-one-buyer-may = Das ist mehr als pro Person erlaubt.
that-did-not-work = Das hat nicht geklappt. Bitte laden Sie die Seite neu und versuchen Sie es erneut.

## The waiting room

at-the-start = Zum Start wird die Reihenfolge aller Wartenden ausgelost. Früher zu kommen bringt keinen Vorteil.
it-has-sold-out = Ausverkauft. Wenn Sie bleiben, kommen Sie auf die Warteliste, sobald Sie an der Reihe sind.
when-your-turn-comes = Sobald Sie an der Reihe sind, bestellen wir für Sie. Beim Neuladen behalten Sie Ihren Platz.
under-a-minute = Unter einer Minute
about-minutes-min = Ca. { $minutes } Min.
people-waiting = Wartende
we-will-order = Wir bestellen
expected-wait = Geschätzte Wartezeit

## Receipts and tickets

includes-tax-of-amount = inkl. { $amount } MwSt.
tax-id = Steuernummer
paid-on = Bezahlt am
paid-with = Zahlungsart
when = Wann
where = Wo
class = Kategorie
name = Name
print = Drucken
payment-was-test = Diese Zahlung war ein Test. Es ist kein Geld geflossen.
number = Nummer
from = Verkäufer
to = Käufer
refunds = Erstattungen
your-tickets = Ihre Tickets
ticket-refunded = Dieses Ticket wurde erstattet.

## Pages that links in mails lead to

we-are-busy = Der Andrang ist groß. Bitte versuchen Sie es gleich noch einmal.
link-not-valid = Dieser Link ist nicht oder nicht mehr gültig.
that-did-not-work-text = Das hat nicht geklappt
see-what-on-sale = Aktionen ansehen
this-order-is-paid = Diese Bestellung ist bezahlt.
this-order-is-fulfilled = Diese Bestellung wurde ausgeführt.
order-was-not-paid-in = Diese Bestellung wurde nicht rechtzeitig bezahlt.
this-order-is-refunded = Diese Bestellung wurde erstattet.
could-not-complete-order = Wir konnten diese Bestellung nicht abschließen. Sie müssen nichts bezahlen.
sale-called-off = Die Aktion wurde abgesagt.
pay-by = Zu bezahlen bis
track-the-parcel = Sendung verfolgen
print-the-tickets = Tickets drucken
pay = Bezahlen
this-is-a-sandbox = Dies ist der Testmodus: Es fließt kein Geld.
pretend-to-pay = Zahlung simulieren
confirm-your-email = E-Mail-Adresse bestätigen
one-press-done = Ein Klick genügt.
your-email-is-confirmed = Ihre E-Mail-Adresse ist bestätigt.
thank-you = Vielen Dank
will-signed-out-everywhere = Sie werden überall abgemeldet.
reset-your-password = Passwort zurücksetzen
new-password-8-characters-or = Neues Passwort, mindestens 8 Zeichen
sign-in-with-new-password = Melden Sie sich mit Ihrem neuen Passwort an.
done = Fertig
will-get-no-more-reminders = Sie erhalten keine Erinnerungen oder Neuigkeiten mehr zu dieser Aktion.
unsubscribe = Abbestellen
unsubscribed = Abbestellt
taken-off-sale-list = Wir haben Sie aus dem Verteiler dieser Aktion entfernt.

## Mails

subject-got-it = Für Sie gesichert: { $item }
subject-turn-come = Sie sind an der Reihe: { $item }
subject-won-raffle = Sie haben bei der Verlosung gewonnen: { $item }
subject-called-off = Abgesagt: { $item }
your-order-is-refunded = Ihre Bestellung wird erstattet, Sie erhalten Ihr Geld zurück.
your-order-is-cancelled = Ihre Bestellung wurde storniert. Sie müssen nichts bezahlen.
subject-order-exchanged = Ihre Bestellung wurde umgetauscht: { $item }
now-as-below = Sie lautet jetzt wie folgt, der Betrag bleibt gleich.
subject-on-its-way = Unterwegs: { $item }
order-sent = Ihre Bestellung wurde versandt.
yours-paid = Der Artikel gehört Ihnen und ist bezahlt.
subject-opened-red-packet = Sie haben einen roten Umschlag geöffnet: { $item }
lucky-share-yours = Glück gehabt! Dieser Anteil gehört Ihnen.
subject-code = Ihr Code: { $item }
subject-payment-received = Zahlung eingegangen: { $item }
thank-order-paid = Vielen Dank. Ihre Bestellung ist bezahlt.
subject-order-expired = Ihre Bestellung ist abgelaufen: { $item }
subject-could-not-complete-order = Wir konnten Ihre Bestellung nicht abschließen: { $item }
subject-order-refunded = Ihre Bestellung wurde erstattet: { $item }
subject-part-order-refunded = Ein Teil Ihrer Bestellung wurde erstattet: { $item }
rest-order-stays-as = Der Rest Ihrer Bestellung bleibt unverändert.
item = Artikel
refund = Erstattung
units-taken-back = Zurückgenommene Menge
code = Code
shop-needs-few-details-from = Der Shop braucht noch einige Angaben von Ihnen.
shipping-added-once-given-address = Die Versandkosten kommen hinzu, sobald Sie Ihre Adresse angegeben haben.
complete-your-order = Bestellung abschließen
pay-for-your-order = Bestellung bezahlen
see-your-order = Bestellung ansehen
can-choose-new-password-within = Sie können innerhalb einer Stunde ein neues Passwort wählen.
confirm-within-three-days-address = Bitte bestätigen Sie innerhalb von drei Tagen, dass diese Adresse Ihnen gehört.
confirm-your-address = Adresse bestätigen
if-did-not-ask = Falls Sie dies nicht angefordert haben, können Sie diese E-Mail ignorieren.
sale = Aktion
starts = Start
asked-reminded = Sie haben um eine Erinnerung gebeten. Melden Sie sich vor dem Start an, damit Sie bereit sind.
subject-starting-soon = Startet bald: { $item }
subject-test = [Test] { $subject }

continue-with-provider = Weiter mit { $provider }
provider-sign-in-failed = Die Anmeldung hat nicht geklappt. Bitte versuchen Sie es erneut.
sign-in-without-password = Ohne Passwort anmelden
we-will-email-code = Wir senden Ihnen einen Code per E-Mail.
confirm-address-once = Noch ein Schritt, nur dieses Mal: Bestätigen Sie Ihre E-Mail-Adresse mit einem Code.
email-me-a-code = Code per E-Mail senden
code-is-on-its-way = Sehen Sie in Ihrem Postfach nach. Der Code gilt 10 Minuten.
get-a-new-code = Neuen Code anfordern
code-is-wrong = Der Code ist falsch oder abgelaufen. Nach fünf Versuchen brauchen Sie einen neuen.
your-sign-in-code = Ihr Anmeldecode
type-code-within-ten-minutes = Geben Sie diesen Code innerhalb von 10 Minuten auf unserer Seite ein. Geben Sie ihn niemandem weiter.
my-account = Mein Konto
recent-sign-ins = Letzte Anmeldungen
sign-ins-are-kept = Wir speichern sie 90 Tage lang.
code-by-email = Code per E-Mail
from-the-shop = Über den Shop
sign-out-everywhere = Überall abmelden
delete-my-account = Mein Konto löschen
deleting-cannot-be-undone = Ihr Name und Ihre Adressen werden aus Ihren Bestellungen entfernt, und Ihre Teilnahme an Verlosungen endet. Sichern Sie vorher Tickets und Belege. Das lässt sich nicht rückgängig machen.
delete-for-good = Endgültig löschen
keep-my-account = Konto behalten
an-order-is-still-open = Eine Ihrer Bestellungen ist noch zu bezahlen, zu versenden oder zu erstatten, oder ihre Veranstaltung steht noch bevor. Versuchen Sie es danach erneut.
mailbox-takes-part-already = Pro Person ist nur eine Teilnahme möglich, und ein anderes Konto mit Ihrem Postfach nimmt bereits teil.
type-the-letters = Tippen Sie ab, was Sie sehen
picture-with-letters = Ein Bild mit sechs Zeichen. Wenn Sie es nicht sehen können, nutzen Sie die Schaltfläche nach dem Feld.
letters-and-digits = Sechs Buchstaben und Ziffern
letters-were-wrong = Das war nicht richtig. Hier ist ein neues Bild.
another-picture = Anderes Bild
cannot-see-picture = Ich kann das Bild nicht sehen
browser-checks-instead = Ihr Browser führt stattdessen eine Prüfung durch. Das kann eine Minute dauern.
sale-needs-the-letters = Um teilzunehmen, tippen Sie die Zeichen im Bild ab.
drand-round = drand-Runde
