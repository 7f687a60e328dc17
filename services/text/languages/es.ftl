# Model-made from en.ftl.

## Formats. A pattern takes numbers with leading zeros.

language-name = Español
decimal-mark = ,
money-format = { $amount } { $currency }
date-format = { $day }/{ $month }/{ $year }

## Every page

skip-to-content = Saltar al contenido
my-orders = Mis pedidos
sign-in = Iniciar sesión
sign-out = Cerrar sesión
page-not-started = Esta página no se ha iniciado. Para comprar necesitas JavaScript: recárgala o ábrela en otro navegador.
terms = Condiciones
privacy = Privacidad
language = Idioma
link-from-shop-expired = El enlace de la tienda ha vencido. Vuelve a iniciar sesión.
switch-to-another-account = ¿Cambiar a otra cuenta?
link-another-buyer-than-one = Este enlace es de una cuenta distinta de la que tiene la sesión iniciada aquí. Cambia solo si es tuya.
switch = Cambiar
stay-as-i-am = No cambiar
signed-in-as-email = Sesión iniciada como { $email }

## The front page

nothing-on-sale-right-now = Ahora no hay nada a la venta. Vuelve pronto.
go-to-the-sale = Ir a la venta
sales = Ventas
on-sale-now = Ya a la venta
coming-up = Próximamente
ended = Venta finalizada
current-round = Ronda actual
starts-in-time = Empieza en { $time }
for-everybody-in-time = Para todos en { $time }
units-left = Disponibles: { $units }

## Accounts

forgot-your-password = ¿Olvidaste tu contraseña?
email = Correo electrónico
send-me-a-link = Enviarme un enlace
create-an-account = Crear una cuenta
name-optional = Nombre (opcional)
password = Contraseña
at-least-8-characters = Mínimo 8 caracteres
i-have-an-account = Ya tengo cuenta
if-email-account = Si hay una cuenta con este correo, recibirás un mensaje con un enlace.
email-or-password-wrong = El correo o la contraseña no son correctos.

## My orders

no-orders-yet = Aún no tienes pedidos.
show-more = Ver más
a-past-sale = Una venta anterior

## A sale's page

starts-in = Empieza en
days = días
hours = horas
minutes = minutos
seconds = segundos
your-order = Tu pedido
waiting-room = Sala de espera
stop-waiting = Dejar de esperar
your-entry = Tu inscripción
product = Producto
option = Opción
quantity = Cantidad
access-code = Código de acceso
the-presale-is-on = La preventa ha empezado. Si tienes invitación, no necesitas código.
sign-in-to-buy = Inicia sesión para comprar
some-orders-not-paid-yet = Hay pedidos aún sin pagar. Si alguno vence, podrás volver a comprar en esta página.
fill-in-details-now = Completa tus datos ahora
then-only-pay = Así solo tendrás que pagar. Se guardan en esta pestaña hasta que tengas un pedido.
raffle = Sorteo
not-open-yet = Aún no empieza
buy-in-the-presale = Comprar en preventa
buy-now = Comprar ahora
sold-out = Agotado
paused = En pausa
enter-the-raffle = Inscribirme en el sorteo
enter-the-waiting-room = Entrar en la sala de espera
join-the-waiting-list = Unirme a la lista de espera
buy-or-enter-waiting-room = Comprar o ir a la sala de espera
open-the-red-packet = Abrir el sobre rojo
claim-it = Obtener
photo-number = Foto { $number }
presale-invited-buyers-those-with = La preventa para quienes tengan invitación o código de acceso empieza el { $time }.
sale-by-invitation = Esta venta es solo por invitación.
sale-some-shop-customers-only = Esta venta es solo para algunos clientes de la tienda.
need-confirmed-email = Necesitas un correo confirmado.
account-must-from-before-time = Tu cuenta debe haberse creado antes del { $time }.
if-order-lapses-unpaid = Si tu pedido vence sin pagar, no podrás hacer otro.
once-times-orders-lapsed-unpaid = Si tus pedidos vencidos sin pagar llegan a { $times }, no podrás hacer otro.
up-units-each-buyer = Máximo { $units } por persona
units-of-stock-left = Disponibles: { $units } de { $stock }
ends-in-time = Termina en { $time }
presale = Preventa
on-sale = A la venta
called-off = Venta cancelada
free = Gratis
from-amount = Desde { $amount }
usually = Precio habitual
in-shares-random-shares = en partes al azar ({ $shares } en total)
days-d-time = { $days } d { $time }
do-not-remind-me = No avisarme
remind-me = Avisarme
will-email-before-starts = Te enviaremos un correo antes de que empiece.
getting-it-for-you = Haciendo tu pedido…
the-sale-is-open = La venta ha empezado.
it-is-very-busy = Hay mucha demanda. Seguimos intentándolo por ti, no hace falta recargar.
need-invitation-or-access-code = Para la preventa necesitas una invitación o un código de acceso.
this-is-a-preview = Esto es una vista previa. Aquí no se puede comprar.

## Amounts

goods = Productos
shipping = Envío
depends-on-the-country = Depende del país
percent-tax = Impuestos ({ $percent } %)
total-before-shipping = Total sin envío
total = Total
includes-percent-tax = Impuestos incluidos ({ $percent } %)

## The checkout

pay-by-card = Pagar con tarjeta
pay-with-alipay = Pagar con Alipay
pay-in-the-sandbox = Pagar en modo de prueba
pay-another-way = Pagar de otra forma
pay-at-the-shop = Pagar en la tienda
many-paying-at-once = Hay muchas personas pagando a la vez. Quédate aquí: tu pedido sigue reservado mientras esperas.
pay-now = Pagar ahora
yes = Sí
no = No
delivery-to = Dirección de envío
your-details = Tus datos
continue = Continuar
save = Guardar
change-your-details = Cambiar tus datos
please-choose = Elige una opción
full-name = Nombre completo
country = País
street-and-number = Calle y número
flat-floor-or-company-optional = Apartamento, piso o empresa (opcional)
postal-code = Código postal
city = Ciudad
state-or-region-optional = Estado, provincia o región (opcional)
phone-optional = Teléfono (opcional)
label-optional = { $label } (opcional)
read-them = Leerlas
i-accept-the-terms = Acepto las condiciones.
your-payment-has-begun = Tu pago ya se ha iniciado, así que el precio del envío no puede cambiar.
please-fill-this-in = Completa este campo.
tick-go-on = Marca esta casilla para continuar.
shop-does-not-deliver-there = La tienda no hace envíos a ese destino.
not-phone-number = El número de teléfono no es válido.
please-check-this = Revisa este campo.

## Raffles and waiting lists

in-draw = Ya estás en el sorteo. Si ganas, tu pedido aparecerá aquí.
become-order = Tu inscripción ya es un pedido.
were-not-drawn-first = No saliste entre los primeros y estás en la lista de espera, según el orden del sorteo.
on-waiting-list = Estás en la lista de espera. Si llega tu turno, tu pedido aparecerá aquí.
no-longer-on-waiting-list = Ya no estás en la lista de espera.
withdraw = Retirarme
leave-the-list = Salir de la lista
give-up-your-place = ¿Renunciar a tu lugar?
keep-it = Conservarlo
your-place-in-line = Tu lugar en la fila
your-ticket = Tu boleto
drawn = Sorteado el
the-draw = Sorteo
entries = Inscripciones
hash-of-the-seed = Hash de la semilla
seed = Semilla
hash-of-the-list = Hash de la lista
the-list-of-tickets = Lista de boletos
anybody-can-work-winners-out = Cualquiera puede volver a calcular los ganadores:
seed-fixed-already = La semilla ya está fijada. Anota su hash y podrás comprobar el sorteo después.

## An order

confirming = Confirmando
awaiting-payment = Pendiente de pago
paid = Pagado
fulfilled = Enviado o entregado
cancelled = Cancelado
expired = Vencido
refunded = Reembolsado
not-completed = No completado
you-are-in = Recibimos tu pedido y lo estamos confirmando.
reserved = Está reservado para ti. Paga a tiempo para conservarlo.
it-is-yours = Ya es tuyo. ¡Gracias!
shop-shipped-or-handed-over = La tienda ya lo ha enviado o entregado.
this-order-was-cancelled = Este pedido se ha cancelado.
was-not-paid-in-time = No se pagó a tiempo, así que ya no está reservado.
whatever-paid-will-returned = Te reembolsaremos lo que hayas pagado.
we-are-sorry = Lo sentimos: aceptamos tu pedido, pero no pudimos mantenerlo. No debes nada.
your-turn-has-come = Ha llegado tu turno.
won-raffle = ¡Has ganado el sorteo!
opened = Abierto
lucky-share-red-packet-yours = ¡Qué suerte! Esta parte del sobre rojo es tuya.
claimed = Obtenido
yours-show-or-enter-code-redeem = Ya es tuyo. Muestra o introduce el código para canjearlo.
yours-there-nothing-pay = Ya es tuyo y no tienes que pagar nada.
time-is-up = Se acabó el tiempo
cancel-this-order = ¿Cancelar este pedido?
goes-back-on-sale-at = Volverá a estar a la venta de inmediato y otra persona podría llevárselo.
cancel-the-order = Cancelar el pedido
cancel = Cancelar
redeemed = Canjeado
carrier = Transportista
tracking-number = Número de seguimiento
reason = Motivo
your-share = Tu parte
print-them = Imprimir
time-left-to-pay = Tiempo para pagar
owed-back-to-you = Reembolso pendiente
order = Pedido
receipt = Recibo

## Refusals

sorry-sold-out-others-were = Lo sentimos, se ha agotado. Otros se adelantaron por poco.
fewer-left-than-asked = Quedan menos unidades de las que pediste. Prueba con una cantidad menor.
sale-not-started-yet = La venta aún no ha empezado.
this-sale-has-ended = Esta venta ha finalizado.
shop-paused-sale = La tienda ha pausado esta venta. Deja esta página abierta: continuará automáticamente.
already-order-in-sale = Ya tienes un pedido en esta venta.
that-took-too-long = Ha tardado demasiado. Inténtalo de nuevo.
order-changed-in-meantime = Este pedido ha cambiado mientras tanto, así que ya no es posible.
please-sign-in-again = Vuelve a iniciar sesión.
there-account-with-email-already = Ya hay una cuenta con este correo. Inicia sesión o restablece la contraseña.
sign-in-at-shop = Inicia sesión en la tienda.
cannot-take-part-in-sale = No puedes participar en esta venta.
not-access-code-presale = Ese código de acceso no es válido para esta preventa.
confirm-email-first = Primero confirma tu correo con el enlace que te enviamos.
account-too-new-sale = Tu cuenta es demasiado reciente para esta venta.
left-too-many-orders-unpaid = Has dejado demasiados pedidos sin pagar en esta venta.
browser-check-did-not-get = No se pudo verificar tu navegador. Inténtalo de nuevo.
sale-needs-secure-connection = Esta venta requiere una conexión segura. Ábrela con https.
you-have-stopped-waiting = Has dejado de esperar. Si vuelves, conservas tu lugar.
on-waiting-list-leave-buy-something = Estás en la lista de espera. Sal de ella para comprar otra cosa.
entry-in-sale-already = Ya tienes una inscripción en esta venta.
draw-under-way = El sorteo está en curso.
no-more-entries-can-taken = No se aceptan más inscripciones.
price-just-gone-up = El precio acaba de subir. No se ha hecho ningún pedido: revísalo y vuelve a pulsar si aún lo quieres.
shop-needs-details-first = La tienda necesita primero tus datos. Recarga la página.
payment-on-its-way = Tu pago está en proceso. Te avisaremos cuando lo recibamos.
way-paying-does-not-work = Esta forma de pago no funciona con este pedido. Avisa a la tienda.
was-too-many-tries = Demasiados intentos. Espera un momento.
cannot-get-through-right-now = Ahora no podemos conectar. Inténtalo de nuevo en un momento.
cannot-find-any-more = Ya no encontramos lo que buscas.
not-valid-email = El correo no es válido.
password-needs-8-characters-or = La contraseña debe tener al menos 8 caracteres.
name-too-long = El nombre es demasiado largo.
more-than-one-buyer-may = Esa cantidad supera el máximo por persona.
that-did-not-work = Algo salió mal. Recarga la página e inténtalo de nuevo.

## The waiting room

at-the-start = Al empezar, los turnos se reparten al azar entre quienes estén aquí. Llegar antes no da ventaja.
it-has-sold-out = Se ha agotado. Si te quedas, pasarás a la lista de espera cuando llegue tu turno.
when-your-turn-comes = Cuando llegue tu turno, haremos el pedido por ti. Si recargas, conservas tu lugar.
under-a-minute = Menos de un minuto
about-minutes-min = Aprox. { $minutes } min
people-waiting = Personas en espera
we-will-order = Pediremos por ti
expected-wait = Espera estimada

## Receipts and tickets

includes-tax-of-amount = incluye { $amount } de impuestos
tax-id = Identificación fiscal
paid-on = Fecha de pago
paid-with = Forma de pago
when = Fecha
where = Lugar
class = Categoría
name = Nombre
print = Imprimir
payment-was-test = Este pago fue una prueba. No se ha cobrado nada.
number = Número
from = Emisor
to = Cliente
refunds = Reembolsos
your-tickets = Tus entradas
ticket-refunded = Esta entrada se ha reembolsado.

## Pages that links in mails lead to

we-are-busy = Hay mucha demanda. Inténtalo de nuevo en un momento.
link-not-valid = Este enlace no es válido o ha vencido.
that-did-not-work-text = Algo salió mal
see-what-on-sale = Ver qué hay a la venta
this-order-is-paid = Este pedido está pagado.
this-order-is-fulfilled = Este pedido ya se ha enviado o entregado.
order-was-not-paid-in = Este pedido no se pagó a tiempo.
this-order-is-refunded = Este pedido se ha reembolsado.
could-not-complete-order = No pudimos completar este pedido. No debes nada.
sale-called-off = La venta se ha cancelado.
pay-by = Fecha límite de pago
track-the-parcel = Seguir el envío
print-the-tickets = Imprimir las entradas
pay = Pagar
this-is-a-sandbox = Estás en modo de prueba: no se cobra nada.
pretend-to-pay = Simular el pago
confirm-your-email = Confirma tu correo
one-press-done = Pulsa el botón y listo.
your-email-is-confirmed = Tu correo está confirmado.
thank-you = Gracias
will-signed-out-everywhere = Se cerrará tu sesión en todos los dispositivos.
reset-your-password = Restablece tu contraseña
new-password-8-characters-or = Nueva contraseña (mínimo 8 caracteres)
sign-in-with-new-password = Inicia sesión con tu nueva contraseña.
done = Listo
will-get-no-more-reminders = No recibirás más avisos ni novedades sobre esta venta.
unsubscribe = Darme de baja
unsubscribed = Baja confirmada
taken-off-sale-list = Te hemos quitado de la lista de avisos de esta venta.

## Mails

subject-got-it = Lo conseguiste: { $item }
subject-turn-come = Ha llegado tu turno: { $item }
subject-won-raffle = Has ganado el sorteo: { $item }
subject-called-off = Venta cancelada: { $item }
your-order-is-refunded = Tu pedido se ha reembolsado y recibirás tu dinero de vuelta.
your-order-is-cancelled = Tu pedido se ha cancelado. No debes nada.
subject-order-exchanged = Tu pedido se ha cambiado: { $item }
now-as-below = Ahora queda como se indica abajo, por el mismo importe.
subject-on-its-way = En camino: { $item }
order-sent = Tu pedido se ha enviado.
yours-paid = Ya es tuyo y está pagado.
subject-opened-red-packet = Has abierto un sobre rojo: { $item }
lucky-share-yours = ¡Qué suerte! Esta parte es tuya.
subject-code = Tu código: { $item }
subject-payment-received = Pago recibido: { $item }
thank-order-paid = Gracias. Tu pedido está pagado.
subject-order-expired = Tu pedido ha vencido: { $item }
subject-could-not-complete-order = No pudimos completar tu pedido de { $item }
subject-order-refunded = Tu pedido se ha reembolsado: { $item }
subject-part-order-refunded = Parte de tu pedido se ha reembolsado: { $item }
rest-order-stays-as = El resto de tu pedido no cambia.
item = Producto
refund = Reembolso
units-taken-back = Unidades devueltas
code = Código
shop-needs-few-details-from = La tienda necesita algunos datos tuyos.
shipping-added-once-given-address = El precio del envío se añadirá cuando indiques tu dirección.
complete-your-order = Completa tu pedido
pay-for-your-order = Paga tu pedido
see-your-order = Ver tu pedido
can-choose-new-password-within = Tienes una hora para elegir una nueva contraseña.
confirm-within-three-days-address = Confirma en un plazo de tres días que este correo es tuyo.
confirm-your-address = Confirma tu correo
if-did-not-ask = Si no lo solicitaste, puedes ignorar este correo.
sale = Venta
starts = Inicio
asked-reminded = Pediste que te avisáramos. Inicia sesión antes de que empiece para tenerlo todo listo.
subject-starting-soon = Empieza pronto: { $item }
subject-test = [Prueba] { $subject }

continue-with-provider = Continuar con { $provider }
provider-sign-in-failed = No se pudo iniciar sesión. Inténtalo de nuevo.
sign-in-without-password = Iniciar sesión sin contraseña
we-will-email-code = Te enviaremos un código por correo.
confirm-address-once = Un paso más, solo esta vez: confirma tu correo con un código.
email-me-a-code = Enviarme un código
code-is-on-its-way = Mira tu bandeja de entrada. El código vale 10 minutos.
get-a-new-code = Pedir otro código
code-is-wrong = El código es incorrecto o ha caducado. Tras cinco intentos necesitas otro.
your-sign-in-code = Tu código de acceso
type-code-within-ten-minutes = Escribe este código en nuestra página antes de 10 minutos. No se lo des a nadie.
my-account = Mi cuenta
recent-sign-ins = Accesos recientes
sign-ins-are-kept = Los guardamos 90 días.
code-by-email = Código por correo
from-the-shop = Desde la tienda
sign-out-everywhere = Cerrar sesión en todas partes
delete-my-account = Eliminar mi cuenta
deleting-cannot-be-undone = Tu nombre y tus direcciones se borran de tus pedidos y dejas de participar en los sorteos. Guarda antes tus entradas y recibos. No se puede deshacer.
delete-for-good = Eliminar definitivamente
keep-my-account = Conservar mi cuenta
an-order-is-still-open = Tienes un pedido pendiente de pago, envío o reembolso, o su evento aún no se ha celebrado. Inténtalo después.
mailbox-takes-part-already = Es uno por persona, y otra cuenta con tu buzón ya participa.
type-the-letters = Escribe lo que ves
picture-with-letters = Una imagen con seis caracteres. Si no puedes verla, usa el botón que sigue al campo.
letters-and-digits = Seis letras y cifras
letters-were-wrong = No era correcto. Aquí tienes otra imagen.
another-picture = Otra imagen
cannot-see-picture = No puedo ver la imagen
browser-checks-instead = Tu navegador hará una comprobación en su lugar. Puede tardar un minuto.
sale-needs-the-letters = Para participar, escribe los caracteres de la imagen.
drand-round = Ronda de drand
