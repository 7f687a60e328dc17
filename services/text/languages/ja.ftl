# Model-made from en.ftl.

## Formats. A pattern takes numbers with leading zeros.

language-name = 日本語
decimal-mark = .
money-format = { $amount } { $currency }
date-format = { $year }/{ $month }/{ $day }

## Every page

skip-to-content = 本文へスキップ
my-orders = 注文履歴
sign-in = ログイン
sign-out = ログアウト
page-not-started = ページを起動できませんでした。ご購入にはJavaScriptが必要です。再読み込みするか、別のブラウザで開いてください。
terms = 利用規約
privacy = プライバシー
language = 言語
link-from-shop-expired = ショップからのリンクは有効期限が切れています。もう一度ログインしてください。
switch-to-another-account = 別のアカウントに切り替えますか？
link-another-buyer-than-one = このリンクは、ログイン中のアカウントとは別のアカウント用です。ご自身のものである場合のみ切り替えてください。
switch = 切り替える
stay-as-i-am = 切り替えない
signed-in-as-email = { $email } でログイン中

## The front page

nothing-on-sale-right-now = 現在販売中の商品はありません。またのお越しをお待ちしております。
go-to-the-sale = セールを見る
sales = セール一覧
on-sale-now = 販売中
coming-up = 近日開始
ended = 終了
current-round = 現在の回
starts-in-time = 開始まで { $time }
for-everybody-in-time = 一般販売まで { $time }
units-left = 残り{ $units }点

## Accounts

forgot-your-password = パスワードをお忘れですか？
email = メールアドレス
send-me-a-link = リンクを送信
create-an-account = アカウントを作成
name-optional = お名前（任意）
password = パスワード
at-least-8-characters = 8文字以上
i-have-an-account = アカウントをお持ちの方
if-email-account = このメールアドレスのアカウントがある場合は、リンクを記載したメールをお送りします。
email-or-password-wrong = メールアドレスまたはパスワードが正しくありません。

## My orders

no-orders-yet = ご注文はまだありません。
show-more = もっと見る
a-past-sale = 過去のセール

## A sale's page

starts-in = 開始まで
days = 日
hours = 時間
minutes = 分
seconds = 秒
your-order = ご注文
waiting-room = 待合室
stop-waiting = 待つのをやめる
your-entry = 応募内容
product = 商品
option = 種類
quantity = 数量
access-code = アクセスコード
the-presale-is-on = 先行販売中です。招待された方はコードの入力は不要です。
sign-in-to-buy = ログインして購入
some-orders-not-paid-yet = 未払いの注文があります。期限切れの注文が出ると、このページで再び購入できます。
fill-in-details-now = お客様情報を先に入力
then-only-pay = あとはお支払いだけで済みます。入力内容はご注文までこのタブに保存されます。
raffle = 抽選販売
not-open-yet = 開始前
buy-in-the-presale = 先行販売で購入
buy-now = 今すぐ購入
sold-out = 売り切れ
paused = 一時停止中
enter-the-raffle = 抽選に応募
enter-the-waiting-room = 待合室に入る
join-the-waiting-list = キャンセル待ちに登録
buy-or-enter-waiting-room = 購入または待合室へ
open-the-red-packet = お年玉を開ける
claim-it = 受け取る
photo-number = 写真{ $number }
presale-invited-buyers-those-with = 招待された方とアクセスコードをお持ちの方向けの先行販売は、{ $time } に始まります。
sale-by-invitation = このセールは招待制です。
sale-some-shop-customers-only = このセールは一部のお客様限定です。
need-confirmed-email = メールアドレスの確認が必要です。
account-must-from-before-time = { $time } より前に作成されたアカウントが必要です。
if-order-lapses-unpaid = 未払いのまま期限切れになると、再度のご注文はできません。
once-times-orders-lapsed-unpaid = 未払いのまま期限切れになったご注文が{ $times }件に達すると、再度のご注文はできません。
up-units-each-buyer = お一人様{ $units }点まで
units-of-stock-left = 残り{ $units }点（全{ $stock }点）
ends-in-time = 終了まで { $time }
presale = 先行販売
on-sale = 販売中
called-off = 中止
free = 無料
from-amount = { $amount }〜
usually = 通常価格
in-shares-random-shares = { $shares }口にランダムで分配
days-d-time = { $days }日 { $time }
do-not-remind-me = 通知を解除
remind-me = 通知を受け取る
will-email-before-starts = 開始前にメールでお知らせします。
getting-it-for-you = 商品を確保しています…
the-sale-is-open = セールが始まりました。
it-is-very-busy = 大変混み合っています。自動で再試行しますので、再読み込みは不要です。
need-invitation-or-access-code = 先行販売には招待またはアクセスコードが必要です。
this-is-a-preview = これはプレビューです。ここでは購入できません。

## Amounts

goods = 商品代金
shipping = 送料
depends-on-the-country = 国によって異なります
percent-tax = 税（{ $percent }%）
total-before-shipping = 合計（送料別）
total = 合計
includes-percent-tax = うち税（{ $percent }%）

## The checkout

pay-by-card = カードで支払う
pay-with-alipay = Alipayで支払う
pay-in-the-sandbox = テスト環境で支払う
pay-another-way = 別の方法で支払う
pay-at-the-shop = ショップで支払う
many-paying-at-once = お支払いが混み合っています。ご注文は確保されていますので、このままお待ちください。
pay-now = 今すぐ支払う
yes = はい
no = いいえ
delivery-to = お届け先
your-details = お客様情報
continue = 次へ
save = 保存
change-your-details = お客様情報を変更
please-choose = 選択してください
full-name = 氏名
country = 国
street-and-number = 町名・番地
flat-floor-or-company-optional = 建物名・部屋番号・会社名（任意）
postal-code = 郵便番号
city = 市区町村
state-or-region-optional = 都道府県・州（任意）
phone-optional = 電話番号（任意）
label-optional = { $label }（任意）
read-them = 利用規約を読む
i-accept-the-terms = 利用規約に同意します。
your-payment-has-begun = お支払い手続きが始まっているため、送料が変わる変更はできません。
please-fill-this-in = この項目を入力してください。
tick-go-on = 続けるにはチェックを入れてください。
shop-does-not-deliver-there = この地域には配送しておりません。
not-phone-number = 電話番号が正しくありません。
please-check-this = 入力内容をご確認ください。

## Raffles and waiting lists

in-draw = 抽選への応募を受け付けました。当選すると、ここにご注文が表示されます。
become-order = ご応募がご注文になりました。
were-not-drawn-first = 今回は当選とならず、抽選順でキャンセル待ちに登録されています。
on-waiting-list = キャンセル待ちに登録されています。順番が来ると、ここにご注文が表示されます。
no-longer-on-waiting-list = キャンセル待ちの登録は解除されました。
withdraw = 応募を取り消す
leave-the-list = 登録を解除
give-up-your-place = 応募・順番待ちを取り消しますか？
keep-it = そのままにする
your-place-in-line = お客様の順番
your-ticket = 抽選番号
drawn = 抽選実施日時
the-draw = 抽選
entries = 応募数
hash-of-the-seed = シードのハッシュ
seed = シード
hash-of-the-list = 一覧のハッシュ
the-list-of-tickets = 抽選番号の一覧
anybody-can-work-winners-out = 抽選結果はどなたでも再計算できます：
seed-fixed-already = シードはすでに確定しています。ハッシュを控えておくと、抽選後に結果を検証できます。

## An order

confirming = 確認中
awaiting-payment = お支払い待ち
paid = 支払い済み
fulfilled = 発送・お渡し済み
cancelled = キャンセル済み
expired = 期限切れ
refunded = 返金済み
not-completed = 不成立
you-are-in = 受け付けました。ご注文を確認しています。
reserved = 商品を確保しました。期限内にお支払いください。
it-is-yours = ご購入が完了しました。ありがとうございます！
shop-shipped-or-handed-over = 商品の発送またはお渡しが完了しました。
this-order-was-cancelled = このご注文はキャンセルされました。
was-not-paid-in-time = 期限内にお支払いがなかったため、商品の確保を解除しました。
whatever-paid-will-returned = お支払い済みの代金は返金いたします。
we-are-sorry = 申し訳ございません。ご注文を受け付けましたが、商品を確保できませんでした。お支払いは不要です。
your-turn-has-come = お客様の順番になりました。
won-raffle = ご当選おめでとうございます！
opened = 開封済み
lucky-share-red-packet-yours = おめでとうございます！こちらの金額のお年玉を獲得しました。
claimed = 受け取り済み
yours-show-or-enter-code-redeem = 獲得しました。ご利用の際はコードを提示または入力してください。
yours-there-nothing-pay = 獲得しました。お支払いは不要です。
time-is-up = 期限切れ
cancel-this-order = このご注文をキャンセルしますか？
goes-back-on-sale-at = 商品はすぐに再販売され、ほかのお客様が購入する場合があります。
cancel-the-order = 注文をキャンセル
cancel = キャンセル
redeemed = 使用済み
carrier = 配送業者
tracking-number = 追跡番号
reason = 理由
your-share = 獲得額
print-them = 印刷する
time-left-to-pay = お支払い期限まで
owed-back-to-you = 返金予定額
order = 注文番号
receipt = 領収書

## Refusals

sorry-sold-out-others-were = 申し訳ございません。わずかの差で売り切れとなりました。
fewer-left-than-asked = 在庫がご希望の数量に足りません。数量を減らしてお試しください。
sale-not-started-yet = セールはまだ始まっていません。
this-sale-has-ended = このセールは終了しました。
shop-paused-sale = このセールは一時停止中です。自動で再開しますので、ページを開いたままお待ちください。
already-order-in-sale = このセールではすでにご注文済みです。
that-took-too-long = 時間切れになりました。もう一度お試しください。
order-changed-in-meantime = ご注文の状況が変わったため、この操作はできなくなりました。
please-sign-in-again = もう一度ログインしてください。
there-account-with-email-already = このメールアドレスはすでに登録されています。ログインするか、パスワードを再設定してください。
sign-in-at-shop = ショップでログインしてください。
cannot-take-part-in-sale = このセールにはご参加いただけません。
not-access-code-presale = このアクセスコードは、この先行販売ではご利用いただけません。
confirm-email-first = お送りしたリンクから、先にメールアドレスを確認してください。
account-too-new-sale = アカウントの作成から日が浅いため、このセールにはご参加いただけません。
left-too-many-orders-unpaid = このセールでは、未払いのご注文の件数が上限に達しています。
browser-check-did-not-get = ブラウザの確認ができませんでした。もう一度お試しください。
sale-needs-secure-connection = このセールには安全な接続が必要です。httpsで開いてください。
you-have-stopped-waiting = 待機をやめました。お戻りの際は、元の順番のままお待ちいただけます。
on-waiting-list-leave-buy-something = キャンセル待ちに登録されています。ほかの商品を購入するには、登録を解除してください。
entry-in-sale-already = このセールにはすでに応募済みです。
draw-under-way = ただいま抽選中です。
no-more-entries-can-taken = これ以上の応募は受け付けられません。
price-just-gone-up = ただいま価格が上がったため、ご注文は行われていません。価格をご確認のうえ、よろしければもう一度ボタンを押してください。
shop-needs-details-first = 先にお客様情報の入力が必要です。ページを再読み込みしてください。
payment-on-its-way = お支払いを処理中です。確認でき次第お知らせします。
way-paying-does-not-work = このご注文では、このお支払い方法をご利用いただけません。ショップにご連絡ください。
was-too-many-tries = 試行回数が多すぎます。しばらくお待ちください。
cannot-get-through-right-now = ただいま接続できません。しばらくしてからもう一度お試しください。
cannot-find-any-more = お探しの情報が見つかりません。
not-valid-email = メールアドレスが正しくありません。
password-needs-8-characters-or = パスワードは8文字以上で入力してください。
name-too-long = お名前が長すぎます。
more-than-one-buyer-may = お一人様あたりの上限を超えています。
that-did-not-work = 処理できませんでした。ページを再読み込みして、もう一度お試しください。

## The waiting room

at-the-start = 開始時に、お待ちの方全員の順番をランダムに決めます。早く入っても有利にはなりません。
it-has-sold-out = 売り切れました。このままお待ちいただくと、順番にキャンセル待ちに登録されます。
when-your-turn-comes = 順番が来ると自動で注文します。再読み込みしても順番は変わりません。
under-a-minute = 1分未満
about-minutes-min = 約{ $minutes }分
people-waiting = 待機人数
we-will-order = 注文予定の商品
expected-wait = 待ち時間の目安

## Receipts and tickets

includes-tax-of-amount = うち税 { $amount }
tax-id = 納税者番号
paid-on = お支払い日
paid-with = お支払い方法
when = 日時
where = 会場
class = 券種
name = お名前
print = 印刷する
payment-was-test = これはテストのお支払いです。実際の請求は発生していません。
number = 番号
from = 発行者
to = 宛名
refunds = 返金
your-tickets = チケット
ticket-refunded = このチケットは返金済みです。

## Pages that links in mails lead to

we-are-busy = ただいま混み合っています。しばらくしてからもう一度お試しください。
link-not-valid = このリンクは無効か、有効期限が切れています。
that-did-not-work-text = 処理できませんでした
see-what-on-sale = 販売中の商品を見る
this-order-is-paid = このご注文はお支払い済みです。
this-order-is-fulfilled = このご注文は発送・お渡し済みです。
order-was-not-paid-in = このご注文は期限内にお支払いがありませんでした。
this-order-is-refunded = このご注文は返金済みです。
could-not-complete-order = このご注文は成立しませんでした。お支払いは不要です。
sale-called-off = セールは中止になりました。
pay-by = お支払い期限
track-the-parcel = 荷物を追跡
print-the-tickets = チケットを印刷
pay = 支払う
this-is-a-sandbox = これはテスト環境です。実際の請求は発生しません。
pretend-to-pay = テストで支払う
confirm-your-email = メールアドレスの確認
one-press-done = ボタンを押すだけで完了します。
your-email-is-confirmed = メールアドレスを確認しました。
thank-you = ありがとうございます
will-signed-out-everywhere = すべての端末からログアウトされます。
reset-your-password = パスワードの再設定
new-password-8-characters-or = 新しいパスワード（8文字以上）
sign-in-with-new-password = 新しいパスワードでログインしてください。
done = 完了
will-get-no-more-reminders = 今後、このセールの通知やお知らせは届かなくなります。
unsubscribe = 配信を停止
unsubscribed = 配信を停止しました
taken-off-sale-list = このセールの配信リストから削除しました。

## Mails

subject-got-it = 商品を確保しました：{ $item }
subject-turn-come = お客様の順番になりました：{ $item }
subject-won-raffle = ご当選のお知らせ：{ $item }
subject-called-off = セール中止のお知らせ：{ $item }
your-order-is-refunded = ご注文の返金手続きを行いました。代金はお客様に返金されます。
your-order-is-cancelled = ご注文はキャンセルされました。お支払いは不要です。
subject-order-exchanged = ご注文の商品を交換しました：{ $item }
now-as-below = 交換後の内容は以下のとおりです。金額に変更はありません。
subject-on-its-way = 発送のお知らせ：{ $item }
order-sent = ご注文の商品を発送しました。
yours-paid = ご購入とお支払いが完了しました。
subject-opened-red-packet = お年玉を開けました：{ $item }
lucky-share-yours = おめでとうございます！こちらの金額を獲得しました。
subject-code = コードのお知らせ：{ $item }
subject-payment-received = お支払いを確認しました：{ $item }
thank-order-paid = ありがとうございます。ご注文のお支払いが完了しました。
subject-order-expired = ご注文が期限切れになりました：{ $item }
subject-could-not-complete-order = ご注文が成立しませんでした：{ $item }
subject-order-refunded = 返金のお知らせ：{ $item }
subject-part-order-refunded = 一部返金のお知らせ：{ $item }
rest-order-stays-as = そのほかのご注文内容に変更はありません。
item = 商品
refund = 返金額
units-taken-back = 返品数
code = コード
shop-needs-few-details-from = お客様情報のご入力をお願いいたします。
shipping-added-once-given-address = 送料は、お届け先のご入力後に加算されます。
complete-your-order = 注文を完了する
pay-for-your-order = お支払いに進む
see-your-order = 注文を見る
can-choose-new-password-within = 1時間以内に新しいパスワードを設定してください。
confirm-within-three-days-address = このメールアドレスがご自身のものであることを、3日以内に確認してください。
confirm-your-address = メールアドレスを確認
if-did-not-ask = お心当たりがない場合は、このメールを破棄してください。
sale = セール
starts = 開始日時
asked-reminded = ご登録いただいたセールの通知です。開始前にログインしてお待ちください。
subject-starting-soon = まもなく開始：{ $item }
subject-test = [テスト] { $subject }

continue-with-provider = { $provider } で続行
provider-sign-in-failed = ログインできませんでした。もう一度お試しください。
sign-in-without-password = パスワードなしでログイン
we-will-email-code = コードをメールでお送りします。
confirm-address-once = 初回のみ、コードでメールアドレスを確認してください。
email-me-a-code = コードを送信
code-is-on-its-way = 受信トレイをご確認ください。コードは10分間有効です。
get-a-new-code = 新しいコードを受け取る
code-is-wrong = コードが正しくないか、期限切れです。5回間違えると新しいコードが必要です。
your-sign-in-code = ログイン用コード
type-code-within-ten-minutes = 10分以内に当店のページでこのコードを入力してください。他の人には教えないでください。
my-account = アカウント
recent-sign-ins = 最近のログイン
sign-ins-are-kept = 90日間保存されます。
code-by-email = メールのコード
from-the-shop = ショップから
sign-out-everywhere = すべての端末からログアウト
delete-my-account = アカウントを削除
deleting-cannot-be-undone = ご注文からお名前と住所が削除され、抽選への応募も無効になります。先にチケットと領収書を保存してください。元に戻すことはできません。
delete-for-good = 完全に削除
keep-my-account = 削除しない
an-order-is-still-open = お支払い、発送または返金が完了していないご注文、または開催前のイベントのチケットがあります。完了後にもう一度お試しください。
mailbox-takes-part-already = お一人様1回限りです。同じメールボックスの別のアカウントがすでに参加しています。
type-the-letters = 画像の文字を入力してください
picture-with-letters = 6文字の画像です。見えない場合は、入力欄の後のボタンをお使いください。
letters-and-digits = 英数字6文字
letters-were-wrong = 正しくありませんでした。新しい画像です。
another-picture = 別の画像
cannot-see-picture = 画像が見えません
browser-checks-instead = 代わりにブラウザーが確認を行います。1分ほどかかることがあります。
sale-needs-the-letters = 参加するには、画像の文字を入力してください。
drand-round = drand のラウンド
