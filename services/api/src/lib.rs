//! The JSON types of the HTTP API and the webhooks, one file for each resource.
//!
//! Doc comments on these types are published in the OpenAPI document.
//!
//! A command may talk to a gateway of another release. So a reader of an answer ignores the fields
//! that it does not know, and a field that is added to an answer is an `Option` or has a default.
//! For the same reason, a name such as an order's status is a text and not an enum.

mod account;
mod action;
mod audit;
mod buyer;
mod campaign;
mod checkout;
mod code;
mod dead_letter;
mod delivery;
mod details;
mod entry;
mod event;
mod health;
mod item;
mod list;
mod look_alikes;
mod message;
mod new_sale;
mod operator;
mod operator_order;
mod order;
mod order_change;
mod page;
mod page_session;
mod pass;
mod patch;
mod payment;
mod problem;
mod raffle;
mod refund;
mod rehearsal;
mod report;
mod rules;
mod sale;
mod sale_patch;
mod scalars;
mod server_time;
mod shipment;
mod shop;
mod tolerant;
mod traffic;
mod understood;
mod webhook;

pub use account::{
    AccountView, Address, CodeRequest, CodeSignIn, Credentials, PageCodeSignIn, Registration,
    Reset, Session, SignInView, SignIns, Token,
};
pub use action::ActionView;
pub use audit::{Audit, CodeTotals, PacketTotals, PaymentTotals};
pub use buyer::{Erased, Whom};
pub use campaign::{
    CampaignFigures, CampaignPatch, CampaignView, CampaignWithSales, Move, NewCampaign,
    PublicCampaign, Round,
};
pub use checkout::{CheckoutView, QuestionKindView, QuestionView, ShippingView, TaxView};
pub use code::{
    CodeWithOrder, DoorEvent, DoorEvents, DoorTicket, FoundTickets, Guest, PicturedCode,
    PicturedCodes, Presented, Scanned,
};
pub use dead_letter::{DeadLetterView, DeadLetters, Discarded};
pub use delivery::{CountView, DeliveryCounts, DeliveryView, ResendAll};
pub use details::{OrderDetails, PostalAddressView};
pub use entry::{CurrentEntry, EntryView, OperatorEntryView};
pub use event::{CallOffRequest, CalledOff, EventView, PresaleView};
pub use health::{Health, Part, PartState};
pub use item::{
    ItemPatch, ItemView, NewItem, PictureNames, UnusedPicture, UnusedPictures, Uploaded,
};
pub use list::{ListChange, ListPage};
pub use look_alikes::{Expelled, Expulsion, LookAlike, LookAlikeGroup, LookAlikes};
pub use message::{AudienceView, MessageView, Messages, NewMessage, Reminder};
pub use new_sale::{Duplicate, Import, ImportChange, Imported, NewSale, NewVariant};
pub use operator::{NewOperator, OperatorPatch, OperatorView, Operators, RoleView};
pub use operator_order::{HistoryView, OperatorOrderView, OrderWithHistory};
pub use order::{CodeView, CurrentOrder, OrderPatch, OrderView, PurchaseRequest};
pub use order_change::{Changed, ExchangeRequest, Extension, Nothing, PaidBack, Refund};
pub use page::Page;
pub use page_session::{Arrival, OperatorSession, OperatorSignIn, PageBuyer, PageSession};
pub use pass::{Captcha, Pass, PassRequest, PlaceInLine, RoomCounts};
pub use payment::{Callback, CallbackType, OrderCheckout, PaymentChoice, PaymentView, WayToPay};
pub use problem::ProblemBody;
pub use raffle::{BeaconView, PrizeView, RaffleView, TicketView};
pub use refund::{DisputeView, GrantedRefund, TransferView};
pub use rehearsal::RehearsalView;
pub use report::{Difference, Reconciliation, Report, ReportRow, SaleReport, VariantReport};
pub use rules::{
    ChallengeKind, ChallengeRule, ClaimView, CodesView, DescriptionFormat, EligibilityView,
    KindView, Randomness, RoomView, RulesView,
};
pub use sale::{SaleOrder, SalePeriod, SaleState, SaleView, VariantView, VisibilityView};
pub use sale_patch::{NewStock, SalePatch, VariantPatch};
pub use scalars::{Id, Time};
pub use server_time::ServerTime;
pub use shipment::{Fulfilment, ShipmentView, ShipmentsRead};
pub use shop::{OrdersOfSale, Overview, Period, ProfileView, ShopView};
pub use traffic::Traffic;
pub use understood::{ReadValue, ReadValues, TypedValue, TypedValues, UnderstoodView, ValueKind};
pub use webhook::OrderWebhook;
