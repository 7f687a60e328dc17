# Model-made from en.ftl.

## Formats. A pattern takes numbers with leading zeros.

language-name = Français
decimal-mark = ,
money-format = { $amount } { $currency }
date-format = { $day }/{ $month }/{ $year }

## Every page

skip-to-content = Aller au contenu
my-orders = Mes commandes
sign-in = Se connecter
sign-out = Se déconnecter
page-not-started = Cette page n’a pas démarré. L’achat nécessite JavaScript : actualisez-la ou ouvrez-la dans un autre navigateur.
terms = CGV
privacy = Confidentialité
language = Langue
link-from-shop-expired = Le lien de la boutique a expiré. Veuillez vous reconnecter.
switch-to-another-account = Changer de compte ?
link-another-buyer-than-one = Ce lien correspond à un autre compte que celui connecté ici. Ne changez de compte que s’il s’agit du vôtre.
switch = Changer
stay-as-i-am = Garder ce compte
signed-in-as-email = Compte connecté : { $email }

## The front page

nothing-on-sale-right-now = Aucune vente en ce moment. Revenez bientôt.
go-to-the-sale = Voir la vente
sales = Ventes
on-sale-now = Ventes en cours
coming-up = À venir
ended = Terminé
current-round = Session en cours
starts-in-time = Début dans { $time }
for-everybody-in-time = Pour tous dans { $time }
units-left = Plus que { $units }

## Accounts

forgot-your-password = Mot de passe oublié ?
email = Adresse e-mail
send-me-a-link = Recevoir un lien
create-an-account = Créer un compte
name-optional = Nom (facultatif)
password = Mot de passe
at-least-8-characters = 8 caractères minimum
i-have-an-account = J’ai déjà un compte
if-email-account = Si un compte existe pour cette adresse, vous allez recevoir un e-mail avec un lien.
email-or-password-wrong = Adresse e-mail ou mot de passe incorrect.

## My orders

no-orders-yet = Vous n’avez pas encore de commande.
show-more = Voir plus
a-past-sale = Vente passée

## A sale's page

starts-in = Début dans
days = jours
hours = heures
minutes = minutes
seconds = secondes
your-order = Votre commande
waiting-room = Salle d’attente
stop-waiting = Ne plus attendre
your-entry = Votre inscription
product = Produit
option = Option
quantity = Quantité
access-code = Code d’accès
the-presale-is-on = La prévente est ouverte. Si vous avez une invitation, aucun code n’est nécessaire.
sign-in-to-buy = Se connecter pour acheter
some-orders-not-paid-yet = Certaines commandes ne sont pas encore payées. Si l’une expire, l’achat sera de nouveau possible ici.
fill-in-details-now = Saisissez vos informations dès maintenant
then-only-pay = Il ne vous restera qu’à payer. Elles restent dans cet onglet jusqu’à votre commande.
raffle = Tirage au sort
not-open-yet = Pas encore ouvert
buy-in-the-presale = Acheter en prévente
buy-now = Acheter
sold-out = Épuisé
paused = En pause
enter-the-raffle = Participer au tirage
enter-the-waiting-room = Entrer en salle d’attente
join-the-waiting-list = Rejoindre la liste d’attente
buy-or-enter-waiting-room = Acheter ou entrer en salle d’attente
open-the-red-packet = Ouvrir l’enveloppe rouge
claim-it = En profiter
photo-number = Photo { $number }
presale-invited-buyers-those-with = Une prévente sur invitation ou avec code d’accès commence le { $time }.
sale-by-invitation = Cette vente est sur invitation.
sale-some-shop-customers-only = Cette vente est réservée à certains clients de la boutique.
need-confirmed-email = Votre adresse e-mail doit être confirmée.
account-must-from-before-time = Votre compte doit avoir été créé avant le { $time }.
if-order-lapses-unpaid = Si votre commande expire sans être payée, vous ne pourrez plus commander.
once-times-orders-lapsed-unpaid = Si vous laissez { $times } fois une commande expirer sans la payer, vous ne pourrez plus commander.
up-units-each-buyer = { $units } max. par personne
units-of-stock-left = Plus que { $units } sur { $stock }
ends-in-time = Fin dans { $time }
presale = Prévente
on-sale = En vente
called-off = Vente annulée
free = Gratuit
from-amount = Dès { $amount }
usually = Prix habituel
in-shares-random-shares = en parts aléatoires ({ $shares } au total)
days-d-time = { $days } j { $time }
do-not-remind-me = Ne pas me prévenir
remind-me = Me prévenir
will-email-before-starts = Nous vous préviendrons par e-mail avant le début.
getting-it-for-you = Commande en cours…
the-sale-is-open = La vente est ouverte.
it-is-very-busy = L’affluence est forte. Nous continuons d’essayer pour vous, inutile d’actualiser.
need-invitation-or-access-code = La prévente nécessite une invitation ou un code d’accès.
this-is-a-preview = Ceci est un aperçu. Aucun achat n’est possible ici.

## Amounts

goods = Sous-total
shipping = Livraison
depends-on-the-country = Selon le pays
percent-tax = TVA { $percent } %
total-before-shipping = Total hors livraison
total = Total
includes-percent-tax = Dont TVA { $percent } %

## The checkout

pay-by-card = Payer par carte
pay-with-alipay = Payer avec Alipay
pay-in-the-sandbox = Payer en mode test
pay-another-way = Payer autrement
pay-at-the-shop = Payer auprès de la boutique
many-paying-at-once = De nombreux paiements sont en cours. Veuillez rester ici : votre commande reste réservée pendant l’attente.
pay-now = Payer maintenant
yes = Oui
no = Non
delivery-to = Adresse de livraison
your-details = Vos informations
continue = Continuer
save = Enregistrer
change-your-details = Modifier vos informations
please-choose = Veuillez choisir
full-name = Prénom et nom
country = Pays
street-and-number = Numéro et rue
flat-floor-or-company-optional = Appartement, étage ou société (facultatif)
postal-code = Code postal
city = Ville
state-or-region-optional = État ou région (facultatif)
phone-optional = Téléphone (facultatif)
label-optional = { $label } (facultatif)
read-them = Lire les CGV
i-accept-the-terms = J’accepte les conditions générales de vente.
your-payment-has-begun = Votre paiement a commencé : les frais de livraison ne peuvent plus changer.
please-fill-this-in = Veuillez remplir ce champ.
tick-go-on = Veuillez cocher cette case pour continuer.
shop-does-not-deliver-there = La boutique ne livre pas à cette destination.
not-phone-number = Ce numéro de téléphone n’est pas valide.
please-check-this = Veuillez vérifier ce champ.

## Raffles and waiting lists

in-draw = Vous participez au tirage. Si vous gagnez, votre commande apparaîtra ici.
become-order = Votre inscription est devenue une commande.
were-not-drawn-first = Votre numéro n’est pas sorti parmi les premiers. Vous êtes sur la liste d’attente, dans l’ordre du tirage.
on-waiting-list = Vous êtes sur la liste d’attente. Si votre tour vient, votre commande apparaîtra ici.
no-longer-on-waiting-list = Vous n’êtes plus sur la liste d’attente.
withdraw = Se retirer
leave-the-list = Quitter la liste
give-up-your-place = Renoncer à votre place ?
keep-it = Conserver
your-place-in-line = Votre place dans la file
your-ticket = Votre numéro de tirage
drawn = Tirage effectué le
the-draw = Tirage
entries = Inscriptions
hash-of-the-seed = Empreinte de la graine
seed = Graine aléatoire
hash-of-the-list = Empreinte de la liste
the-list-of-tickets = Liste des numéros de tirage
anybody-can-work-winners-out = Tout le monde peut recalculer le résultat du tirage :
seed-fixed-already = La graine aléatoire est déjà fixée. Notez son empreinte pour vérifier le tirage ensuite.

## An order

confirming = Confirmation en cours
awaiting-payment = En attente de paiement
paid = Payée
fulfilled = Traitée
cancelled = Annulée
expired = Expirée
refunded = Remboursée
not-completed = Non aboutie
you-are-in = C’est enregistré. Nous confirmons votre commande.
reserved = Votre commande est réservée. Payez à temps pour la conserver.
it-is-yours = C’est à vous. Merci !
shop-shipped-or-handed-over = La boutique a expédié ou remis votre commande.
this-order-was-cancelled = Cette commande a été annulée.
was-not-paid-in-time = La commande n’a pas été payée à temps et n’est plus réservée.
whatever-paid-will-returned = Toute somme versée vous sera remboursée.
we-are-sorry = Nous sommes désolés : nous avons accepté votre commande, mais n’avons pas pu la maintenir. Vous ne devez rien.
your-turn-has-come = C’est votre tour.
won-raffle = Vous avez gagné au tirage au sort !
opened = Ouverte
lucky-share-red-packet-yours = Quelle chance ! Cette part de l’enveloppe rouge est à vous.
claimed = Obtenu
yours-show-or-enter-code-redeem = C’est à vous. Présentez ou saisissez le code pour l’utiliser.
yours-there-nothing-pay = C’est à vous, et il n’y a rien à payer.
time-is-up = Temps écoulé
cancel-this-order = Annuler cette commande ?
goes-back-on-sale-at = L’article sera aussitôt remis en vente et quelqu’un d’autre pourra l’acheter.
cancel-the-order = Annuler la commande
cancel = Annuler
redeemed = Utilisé
carrier = Transporteur
tracking-number = Numéro de suivi
reason = Motif
your-share = Votre part
print-them = Imprimer les billets
time-left-to-pay = Temps restant pour payer
owed-back-to-you = Remboursement à recevoir
order = Commande
receipt = Reçu

## Refusals

sorry-sold-out-others-were = Désolés, le stock est épuisé. D’autres ont été un peu plus rapides.
fewer-left-than-asked = Le stock restant est insuffisant. Essayez une quantité plus petite.
sale-not-started-yet = La vente n’a pas encore commencé.
this-sale-has-ended = Cette vente est terminée.
shop-paused-sale = La boutique a mis cette vente en pause. Gardez cette page ouverte : elle reprendra automatiquement.
already-order-in-sale = Vous avez déjà une commande dans cette vente.
that-took-too-long = Cela a pris trop de temps. Veuillez réessayer.
order-changed-in-meantime = Cette commande a changé entre-temps, ce n’est donc plus possible.
please-sign-in-again = Veuillez vous reconnecter.
there-account-with-email-already = Un compte existe déjà pour cette adresse e-mail. Connectez-vous ou réinitialisez son mot de passe.
sign-in-at-shop = Veuillez vous connecter sur le site de la boutique.
cannot-take-part-in-sale = Vous ne pouvez pas participer à cette vente.
not-access-code-presale = Ce code d’accès n’est pas valide pour cette prévente.
confirm-email-first = Veuillez d’abord confirmer votre adresse e-mail avec le lien que nous vous avons envoyé.
account-too-new-sale = Votre compte est trop récent pour cette vente.
left-too-many-orders-unpaid = Vous avez laissé trop de commandes impayées dans cette vente.
browser-check-did-not-get = La vérification de votre navigateur n’a pas abouti. Veuillez réessayer.
sale-needs-secure-connection = Cette vente nécessite une connexion sécurisée. Veuillez l’ouvrir en https.
you-have-stopped-waiting = Vous avez cessé d’attendre. Vous retrouverez votre place si vous revenez.
on-waiting-list-leave-buy-something = Vous êtes sur la liste d’attente. Quittez-la pour acheter autre chose.
entry-in-sale-already = Vous avez déjà une inscription à cette vente.
draw-under-way = Le tirage est en cours.
no-more-entries-can-taken = Plus aucune inscription n’est possible.
price-just-gone-up = Le prix vient d’augmenter. Rien n’a été commandé : vérifiez-le, puis commandez à nouveau si vous le souhaitez.
shop-needs-details-first = La boutique a d’abord besoin de vos informations. Veuillez actualiser la page.
payment-on-its-way = Votre paiement est en cours. Nous vous préviendrons dès sa réception.
way-paying-does-not-work = Ce moyen de paiement ne fonctionne pas pour cette commande. Veuillez le signaler à la boutique.
was-too-many-tries = Trop de tentatives. Veuillez patienter un instant.
cannot-get-through-right-now = Le service est injoignable pour le moment. Veuillez réessayer dans un instant.
cannot-find-any-more = Cet élément est désormais introuvable.
not-valid-email = Cette adresse e-mail n’est pas valide.
password-needs-8-characters-or = Le mot de passe doit contenir au moins 8 caractères.
name-too-long = Ce nom est trop long.
more-than-one-buyer-may = Cela dépasse la quantité autorisée par personne.
that-did-not-work = Cela n’a pas fonctionné. Veuillez actualiser la page et réessayer.

## The waiting room

at-the-start = À l’ouverture, l’ordre des personnes présentes est tiré au sort. Arriver plus tôt ne donne aucun avantage.
it-has-sold-out = Le stock est épuisé. Restez pour rejoindre la liste d’attente quand viendra votre tour.
when-your-turn-comes = Quand viendra votre tour, nous commanderons pour vous. Vous gardez votre place si vous actualisez.
under-a-minute = Moins d’une minute
about-minutes-min = Environ { $minutes } min
people-waiting = Personnes en attente
we-will-order = Nous commanderons
expected-wait = Attente estimée

## Receipts and tickets

includes-tax-of-amount = dont { $amount } de TVA
tax-id = Identifiant fiscal
paid-on = Payé le
paid-with = Moyen de paiement
when = Date
where = Lieu
class = Catégorie
name = Nom
print = Imprimer
payment-was-test = Ce paiement était un test. Aucune somme n’a été débitée.
number = Numéro
from = Vendeur
to = Client
refunds = Remboursements
your-tickets = Vos billets
ticket-refunded = Ce billet a été remboursé.

## Pages that links in mails lead to

we-are-busy = L’affluence est forte. Veuillez réessayer dans un instant.
link-not-valid = Ce lien n’est pas ou n’est plus valide.
that-did-not-work-text = Cela n’a pas fonctionné
see-what-on-sale = Voir les ventes
this-order-is-paid = Cette commande est payée.
this-order-is-fulfilled = Cette commande a été traitée.
order-was-not-paid-in = Cette commande n’a pas été payée à temps.
this-order-is-refunded = Cette commande a été remboursée.
could-not-complete-order = Nous n’avons pas pu finaliser cette commande. Vous ne devez rien.
sale-called-off = La vente a été annulée.
pay-by = À payer avant le
track-the-parcel = Suivre le colis
print-the-tickets = Imprimer les billets
pay = Payer
this-is-a-sandbox = Vous êtes en mode test : aucune somme n’est débitée.
pretend-to-pay = Simuler le paiement
confirm-your-email = Confirmer votre adresse e-mail
one-press-done = Un clic suffit.
your-email-is-confirmed = Votre adresse e-mail est confirmée.
thank-you = Merci
will-signed-out-everywhere = Votre compte sera déconnecté sur tous vos appareils.
reset-your-password = Réinitialiser le mot de passe
new-password-8-characters-or = Nouveau mot de passe, 8 caractères minimum
sign-in-with-new-password = Connectez-vous avec votre nouveau mot de passe.
done = C’est fait
will-get-no-more-reminders = Vous ne recevrez plus de rappels ni d’actualités sur cette vente.
unsubscribe = Se désabonner
unsubscribed = Désabonnement confirmé
taken-off-sale-list = Nous avons retiré votre adresse de la liste de diffusion de cette vente.

## Mails

subject-got-it = Vous l’avez obtenu : { $item }
subject-turn-come = C’est votre tour : { $item }
subject-won-raffle = Vous avez gagné au tirage au sort : { $item }
subject-called-off = Vente annulée : { $item }
your-order-is-refunded = Votre commande est remboursée : la somme versée vous sera restituée.
your-order-is-cancelled = Votre commande est annulée. Vous ne devez rien.
subject-order-exchanged = Votre commande a été échangée : { $item }
now-as-below = En voici le nouveau contenu, pour le même montant.
subject-on-its-way = En route : { $item }
order-sent = Votre commande a été expédiée.
yours-paid = C’est à vous, et c’est payé.
subject-opened-red-packet = Vous avez ouvert une enveloppe rouge : { $item }
lucky-share-yours = Quelle chance ! Cette part est à vous.
subject-code = Votre code : { $item }
subject-payment-received = Paiement reçu : { $item }
thank-order-paid = Merci. Votre commande est payée.
subject-order-expired = Votre commande a expiré : { $item }
subject-could-not-complete-order = Nous n’avons pas pu finaliser votre commande : { $item }
subject-order-refunded = Votre commande est remboursée : { $item }
subject-part-order-refunded = Une partie de votre commande est remboursée : { $item }
rest-order-stays-as = Le reste de votre commande est inchangé.
item = Article
refund = Remboursement
units-taken-back = Quantité reprise
code = Code
shop-needs-few-details-from = La boutique a besoin de quelques informations de votre part.
shipping-added-once-given-address = Les frais de livraison seront ajoutés une fois votre adresse indiquée.
complete-your-order = Finaliser votre commande
pay-for-your-order = Payer votre commande
see-your-order = Voir votre commande
can-choose-new-password-within = Vous avez une heure pour choisir un nouveau mot de passe.
confirm-within-three-days-address = Veuillez confirmer sous trois jours que cette adresse est bien la vôtre.
confirm-your-address = Confirmer votre adresse
if-did-not-ask = Si vous n’êtes pas à l’origine de cette demande, vous pouvez ignorer cet e-mail.
sale = Vente
starts = Début
asked-reminded = Vous avez demandé un rappel. Connectez-vous avant le début pour ne pas perdre de temps.
subject-starting-soon = Bientôt en vente : { $item }
subject-test = [Test] { $subject }

continue-with-provider = Continuer avec { $provider }
provider-sign-in-failed = La connexion n’a pas abouti. Veuillez réessayer.
sign-in-without-password = Se connecter sans mot de passe
we-will-email-code = Nous vous enverrons un code par e-mail.
confirm-address-once = Une dernière étape, cette fois seulement : confirmez votre adresse e-mail avec un code.
email-me-a-code = Recevoir un code
code-is-on-its-way = Consultez votre boîte de réception. Le code est valable 10 minutes.
get-a-new-code = Demander un nouveau code
code-is-wrong = Le code est incorrect ou expiré. Après cinq essais, il en faut un nouveau.
your-sign-in-code = Votre code de connexion
type-code-within-ten-minutes = Saisissez ce code sur notre page dans les 10 minutes. Ne le communiquez à personne.
my-account = Mon compte
recent-sign-ins = Connexions récentes
sign-ins-are-kept = Nous les conservons 90 jours.
code-by-email = Code par e-mail
from-the-shop = Depuis la boutique
sign-out-everywhere = Se déconnecter partout
delete-my-account = Supprimer mon compte
deleting-cannot-be-undone = Votre nom et vos adresses sont retirés de vos commandes, et vos participations aux tirages prennent fin. Enregistrez d’abord vos billets et reçus. C’est irréversible.
delete-for-good = Supprimer définitivement
keep-my-account = Garder mon compte
an-order-is-still-open = Une de vos commandes reste à payer, à expédier ou à rembourser, ou son événement est encore à venir. Réessayez ensuite.
mailbox-takes-part-already = C’est un par personne, et un autre compte avec votre boîte e-mail participe déjà.
type-the-letters = Saisissez ce que vous voyez
picture-with-letters = Une image de six caractères. Si vous ne la voyez pas, utilisez le bouton après le champ.
letters-and-digits = Six lettres et chiffres
letters-were-wrong = Ce n’était pas correct. Voici une nouvelle image.
another-picture = Une autre image
cannot-see-picture = Je ne vois pas l’image
browser-checks-instead = Votre navigateur effectue une vérification à la place. Cela peut prendre une minute.
sale-needs-the-letters = Pour participer, saisissez les caractères de l’image.
drand-round = Tour de drand
