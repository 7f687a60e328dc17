# Model-made from en.ftl.

## Formats. A pattern takes numbers with leading zeros.

language-name = 简体中文
decimal-mark = .
money-format = { $amount } { $currency }
date-format = { $year }年{ $month }月{ $day }日

## Every page

skip-to-content = 跳到主要内容
my-orders = 我的订单
sign-in = 登录
sign-out = 退出
page-not-started = 页面未能启动。抢购需要 JavaScript，请刷新页面或换用其他浏览器。
terms = 服务条款
privacy = 隐私政策
language = 语言
link-from-shop-expired = 来自商城的登录链接已失效，请重新登录。
switch-to-another-account = 切换到其他账号？
link-another-buyer-than-one = 此链接属于另一个账号。请确认是您本人的账号后再切换。
switch = 切换
stay-as-i-am = 保持当前账号
signed-in-as-email = 当前账号：{ $email }

## The front page

nothing-on-sale-right-now = 暂时没有抢购活动，敬请期待。
go-to-the-sale = 前往抢购
sales = 限时抢购
on-sale-now = 正在抢购
coming-up = 即将开始
ended = 已结束
current-round = 当前场次
starts-in-time = { $time } 后开始
for-everybody-in-time = { $time } 后公开发售
units-left = 剩余 { $units } 件

## Accounts

forgot-your-password = 忘记密码？
email = 邮箱
send-me-a-link = 发送重置链接
create-an-account = 注册账号
name-optional = 姓名（选填）
password = 密码
at-least-8-characters = 至少 8 个字符
i-have-an-account = 已有账号，去登录
if-email-account = 如果该邮箱已注册，重置链接将发送到您的邮箱。
email-or-password-wrong = 邮箱或密码不正确。

## My orders

no-orders-yet = 您还没有订单。
show-more = 显示更多
a-past-sale = 往期活动

## A sale's page

starts-in = 距开抢
days = 天
hours = 时
minutes = 分
seconds = 秒
your-order = 您的订单
waiting-room = 等候室
stop-waiting = 不再等候
your-entry = 您的登记
product = 商品
option = 规格
quantity = 数量
access-code = 预售码
the-presale-is-on = 预售已开始。受邀用户无需预售码。
sign-in-to-buy = 登录后抢购
some-orders-not-paid-yet = 还有订单尚未付款。一旦有名额释放，您可以在本页继续抢购。
fill-in-details-now = 提前填写信息
then-only-pay = 抢到后只需付款。下单前，这些信息只保存在当前标签页中。
raffle = 抽签
not-open-yet = 尚未开始
buy-in-the-presale = 预售购买
buy-now = 立即抢购
sold-out = 已售罄
paused = 已暂停
enter-the-raffle = 参与抽签
enter-the-waiting-room = 进入等候室
join-the-waiting-list = 加入候补
buy-or-enter-waiting-room = 购买，或进入等候室
open-the-red-packet = 拆红包
claim-it = 立即领取
photo-number = 第 { $number } 张图片
presale-invited-buyers-those-with = 面向受邀用户和持预售码用户的预售将于 { $time } 开始。
sale-by-invitation = 本场活动仅限受邀用户参加。
sale-some-shop-customers-only = 本场活动仅限部分顾客参加。
need-confirmed-email = 需要先验证邮箱。
account-must-from-before-time = 账号须注册于 { $time } 之前。
if-order-lapses-unpaid = 订单超时未付款后，将不能再次下单。
once-times-orders-lapsed-unpaid = 累计 { $times } 笔订单超时未付款后，将不能再次下单。
up-units-each-buyer = 每人限购 { $units } 件
units-of-stock-left = 剩余 { $units } 件，共 { $stock } 件
ends-in-time = { $time } 后结束
presale = 预售中
on-sale = 抢购中
called-off = 已取消
free = 免费
from-amount = { $amount } 起
usually = 原价
in-shares-random-shares = 随机分为 { $shares } 份
days-d-time = { $days } 天 { $time }
do-not-remind-me = 取消提醒
remind-me = 提醒我
will-email-before-starts = 开售前我们会发邮件提醒您。
getting-it-for-you = 正在抢购…
the-sale-is-open = 抢购已开始。
it-is-very-busy = 当前人数较多，正在为您自动重试，无需刷新页面。
need-invitation-or-access-code = 参加预售需要邀请或预售码。
this-is-a-preview = 这是预览页面，无法购买。

## Amounts

goods = 商品金额
shipping = 运费
depends-on-the-country = 视国家或地区而定
percent-tax = 税费（{ $percent }%）
total-before-shipping = 合计（不含运费）
total = 合计
includes-percent-tax = 含税（{ $percent }%）

## The checkout

pay-by-card = 银行卡付款
pay-with-alipay = 支付宝付款
pay-in-the-sandbox = 沙盒付款
pay-another-way = 其他付款方式
pay-at-the-shop = 前往商家付款
many-paying-at-once = 付款人数较多，请留在本页，等待期间订单会为您保留。
pay-now = 去付款
yes = 是
no = 否
delivery-to = 收货地址
your-details = 您的信息
continue = 继续
save = 保存
change-your-details = 修改信息
please-choose = 请选择
full-name = 收货人
country = 国家或地区
street-and-number = 详细地址
flat-floor-or-company-optional = 门牌、楼层或单位（选填）
postal-code = 邮政编码
city = 城市
state-or-region-optional = 省或州（选填）
phone-optional = 电话（选填）
label-optional = { $label }（选填）
read-them = 阅读条款
i-accept-the-terms = 我接受服务条款。
your-payment-has-begun = 付款已开始，运费不能再更改。
please-fill-this-in = 请填写此项。
tick-go-on = 请勾选后继续。
shop-does-not-deliver-there = 商家不配送到该地区。
not-phone-number = 电话号码不正确。
please-check-this = 请检查此项。

## Raffles and waiting lists

in-draw = 您已参与抽签。如果中签，订单会显示在这里。
become-order = 已为您生成订单。
were-not-drawn-first = 您暂未中签，已按抽签顺序进入候补名单。
on-waiting-list = 您已加入候补名单。轮到您时，订单会显示在这里。
no-longer-on-waiting-list = 您已不在候补名单中。
withdraw = 退出抽签
leave-the-list = 退出候补
give-up-your-place = 确定放弃您的位置吗？
keep-it = 保留订单
your-place-in-line = 您的排位
your-ticket = 您的签号
drawn = 已开奖
the-draw = 开奖时间
entries = 参与人数
hash-of-the-seed = 种子哈希
seed = 种子
hash-of-the-list = 名单哈希
the-list-of-tickets = 签号列表
anybody-can-work-winners-out = 任何人都可以重新计算中签结果：
seed-fixed-already = 随机种子已经确定。记下它的哈希，开奖后即可核验。

## An order

confirming = 确认中
awaiting-payment = 待付款
paid = 已付款
fulfilled = 已完成
cancelled = 已取消
expired = 已过期
refunded = 已退款
not-completed = 未成功
you-are-in = 抢到了，正在确认您的订单。
reserved = 商品已为您保留，请在截止时间前完成付款。
it-is-yours = 商品已归您所有，感谢您的购买！
shop-shipped-or-handed-over = 商家已发货或交付。
this-order-was-cancelled = 订单已取消。
was-not-paid-in-time = 订单未在截止时间前付款，商品不再为您保留。
whatever-paid-will-returned = 您为此订单支付的款项将退还给您。
we-are-sorry = 很抱歉，您的订单已受理但未能保留，您无需付款。
your-turn-has-come = 轮到您了。
won-raffle = 恭喜中签！
opened = 已拆开
lucky-share-red-packet-yours = 恭喜！这份红包归您了。
claimed = 已领取
yours-show-or-enter-code-redeem = 领取成功，使用时请出示或输入券码。
yours-there-nothing-pay = 领取成功，无需付款。
time-is-up = 已超时
cancel-this-order = 确定取消订单吗？
goes-back-on-sale-at = 取消后商品将立即重新发售，可能被他人抢走。
cancel-the-order = 取消订单
cancel = 取消
redeemed = 已核销
carrier = 快递公司
tracking-number = 快递单号
reason = 原因
your-share = 您抢到
print-them = 打印
time-left-to-pay = 剩余付款时间
owed-back-to-you = 待退还
order = 订单号
receipt = 收据

## Refusals

sorry-sold-out-others-were = 很遗憾，商品已被抢光。
fewer-left-than-asked = 库存不足，请减少购买数量。
sale-not-started-yet = 抢购尚未开始。
this-sale-has-ended = 抢购已结束。
shop-paused-sale = 商家已暂停抢购。请保持本页打开，恢复后即可继续。
already-order-in-sale = 您在本场抢购中已有订单。
that-took-too-long = 操作超时，请重试。
order-changed-in-meantime = 订单状态已变化，无法进行此操作。
please-sign-in-again = 请重新登录。
there-account-with-email-already = 该邮箱已注册，请直接登录或重置密码。
sign-in-at-shop = 请前往商城登录。
cannot-take-part-in-sale = 您无法参加本场活动。
not-access-code-presale = 这不是本场预售的预售码。
confirm-email-first = 请先点击邮件中的链接验证邮箱。
account-too-new-sale = 您的账号注册时间太短，无法参加本场活动。
left-too-many-orders-unpaid = 您在本场活动中超时未付款的订单过多。
browser-check-did-not-get = 浏览器验证未通过，请重试。
sale-needs-secure-connection = 本场活动需要安全连接，请使用 https 打开。
you-have-stopped-waiting = 您已停止等候，再次进入时位置仍会保留。
on-waiting-list-leave-buy-something = 您已在候补名单中，退出候补后才能购买其他规格。
entry-in-sale-already = 您已在本场活动中登记。
draw-under-way = 正在开奖。
no-more-entries-can-taken = 登记人数已满。
price-just-gone-up = 价格刚刚上调，尚未下单。请确认新价格后再购买。
shop-needs-details-first = 请先填写订单信息。请刷新页面。
payment-on-its-way = 付款正在处理中，到账后我们会通知您。
way-paying-does-not-work = 此订单无法使用该付款方式，请联系商家。
was-too-many-tries = 操作过于频繁，请稍后再试。
cannot-get-through-right-now = 暂时无法连接，请稍后再试。
cannot-find-any-more = 内容不存在或已下架。
not-valid-email = 邮箱格式不正确。
password-needs-8-characters-or = 密码至少需要 8 个字符。
name-too-long = 姓名过长。
more-than-one-buyer-may = 超过了每人限购数量。
that-did-not-work = 操作未成功，请刷新页面后重试。

## The waiting room

at-the-start = 开抢时，所有等候的人将随机排序，来得更早没有优势。
it-has-sold-out = 已售罄。继续等候，轮到您时将为您加入候补名单。
when-your-turn-comes = 轮到您时将自动下单，刷新页面不会丢失位置。
under-a-minute = 不到一分钟
about-minutes-min = 约 { $minutes } 分钟
people-waiting = 等候人数
we-will-order = 将为您下单
expected-wait = 预计等待

## Receipts and tickets

includes-tax-of-amount = 含税 { $amount }
tax-id = 税号
paid-on = 付款日期
paid-with = 付款方式
when = 时间
where = 地点
class = 票档
name = 姓名
print = 打印
payment-was-test = 这是测试付款，未产生真实交易。
number = 收据编号
from = 销售方
to = 购买方
refunds = 退款
your-tickets = 您的门票
ticket-refunded = 此门票已退款。

## Pages that links in mails lead to

we-are-busy = 系统繁忙，请稍后再试。
link-not-valid = 链接无效或已失效。
that-did-not-work-text = 操作未成功
see-what-on-sale = 查看抢购活动
this-order-is-paid = 订单已付款。
this-order-is-fulfilled = 订单已完成。
order-was-not-paid-in = 订单已过期。
this-order-is-refunded = 订单已退款。
could-not-complete-order = 订单未能完成，您无需付款。
sale-called-off = 本场活动已取消。
pay-by = 付款截止
track-the-parcel = 查看物流
print-the-tickets = 打印门票
pay = 去付款
this-is-a-sandbox = 这是沙盒环境，不会产生真实交易。
pretend-to-pay = 模拟付款
confirm-your-email = 验证邮箱
one-press-done = 点击按钮即可完成验证。
your-email-is-confirmed = 您的邮箱已验证。
thank-you = 验证成功
will-signed-out-everywhere = 重置后，所有设备都将退出登录。
reset-your-password = 重置密码
new-password-8-characters-or = 新密码（至少 8 个字符）
sign-in-with-new-password = 请使用新密码登录。
done = 重置成功
will-get-no-more-reminders = 您将不再收到本场抢购的提醒和消息。
unsubscribe = 退订
unsubscribed = 已退订
taken-off-sale-list = 已将您从本场抢购的提醒名单中移除。

## Mails

subject-got-it = 抢购成功：{ $item }
subject-turn-come = 候补成功：{ $item }
subject-won-raffle = 恭喜中签：{ $item }
subject-called-off = 活动已取消：{ $item }
your-order-is-refunded = 您的订单已退款，款项将退还给您。
your-order-is-cancelled = 您的订单已取消，您无需付款。
subject-order-exchanged = 订单已换货：{ $item }
now-as-below = 换货后的订单如下，金额不变。
subject-on-its-way = 已发货：{ $item }
order-sent = 您的订单已发出。
yours-paid = 商品已归您所有，订单已付款。
subject-opened-red-packet = 红包已领取：{ $item }
lucky-share-yours = 恭喜！这份红包归您了。
subject-code = 领券成功：{ $item }
subject-payment-received = 付款成功：{ $item }
thank-order-paid = 感谢您的购买，订单已付款。
subject-order-expired = 订单已过期：{ $item }
subject-could-not-complete-order = 订单未能完成：{ $item }
subject-order-refunded = 订单已退款：{ $item }
subject-part-order-refunded = 订单已部分退款：{ $item }
rest-order-stays-as = 订单的其余部分保持不变。
item = 商品
refund = 退款金额
units-taken-back = 退回数量
code = 券码
shop-needs-few-details-from = 请补充订单所需的信息。
shipping-added-once-given-address = 填写收货地址后将加收运费。
complete-your-order = 完善订单
pay-for-your-order = 去付款
see-your-order = 查看订单
can-choose-new-password-within = 您可以在一小时内设置新密码。
confirm-within-three-days-address = 请在三天内确认此邮箱属于您。
confirm-your-address = 验证邮箱
if-did-not-ask = 如非本人操作，请忽略此邮件。
sale = 活动
starts = 开始时间
asked-reminded = 您预约了开售提醒。请在开售前登录，做好准备。
subject-starting-soon = 即将开售：{ $item }
subject-test = [测试] { $subject }

continue-with-provider = 使用 { $provider } 继续
provider-sign-in-failed = 登录未成功，请重试。
sign-in-without-password = 免密码登录
we-will-email-code = 我们将通过邮件向您发送验证码。
confirm-address-once = 还差一步（仅此一次）：请用验证码确认您的邮箱。
email-me-a-code = 发送验证码
code-is-on-its-way = 请查收邮件，验证码 10 分钟内有效。
get-a-new-code = 重新获取验证码
code-is-wrong = 验证码错误或已过期。输错五次后需重新获取。
your-sign-in-code = 您的登录验证码
type-code-within-ten-minutes = 请在 10 分钟内在我们的页面输入此验证码，切勿告诉他人。
my-account = 我的账户
recent-sign-ins = 最近登录
sign-ins-are-kept = 记录保留 90 天。
code-by-email = 邮件验证码
from-the-shop = 来自商城
sign-out-everywhere = 在所有设备上退出
delete-my-account = 注销账户
deleting-cannot-be-undone = 您的姓名和地址将从订单中删除，抽签报名也将失效。请先保存门票和收据。此操作无法撤销。
delete-for-good = 永久注销
keep-my-account = 保留账户
an-order-is-still-open = 您还有待支付、待发货或待退款的订单，或尚未举行的活动门票，请完成后再试。
mailbox-takes-part-already = 每人限参与一次，使用同一邮箱的另一个账户已经参与。
type-the-letters = 请输入图中字符
picture-with-letters = 包含六个字符的图片。如果看不到，请使用输入框后面的按钮。
letters-and-digits = 六位字母和数字
letters-were-wrong = 输入有误，已换一张图片。
another-picture = 换一张
cannot-see-picture = 我看不到图片
browser-checks-instead = 将改由浏览器进行验证，可能需要一分钟。
sale-needs-the-letters = 请输入图中字符后再参与。
drand-round = drand 轮次
