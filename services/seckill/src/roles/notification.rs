use std::sync::Arc;

use seckill_notification::Notification;
use seckill_platform::{amqp::Topic, grpc};

use super::{
    mysql::connect_migrated_mysql,
    process::{Process, listen},
};
use crate::settings::{
    BrokerArgs, Check, DatabaseArgs, GrpcTlsArgs, LogArgs, NotificationArgs, OrderUrlArgs,
    SecretArgs, ShopArgs,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    notification: NotificationArgs,
    #[command(flatten)]
    shop: ShopArgs,

    /// Where gRPC listens
    #[arg(long, env = "SECKILL_GRPC_ADDR", default_value = "127.0.0.1:50052")]
    grpc_addr: String,

    /// Where /healthz, /readyz and /metrics listen
    #[arg(long, env = "SECKILL_OPS_ADDR", default_value = "127.0.0.1:9083")]
    ops_addr: String,

    #[command(flatten)]
    tls: GrpcTlsArgs,
    #[command(flatten)]
    database: DatabaseArgs,
    #[command(flatten)]
    broker: BrokerArgs,
    #[command(flatten)]
    order: OrderUrlArgs,
    #[command(flatten)]
    secret: SecretArgs,
    #[command(flatten)]
    logs: LogArgs,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let mut check = Check::default();
    let secret = args.secret.check(&mut check);
    let order_service = args.order.check(&mut check, secret.as_ref());
    let database_url = args.database.check(&mut check);
    let identity = args.tls.check(&mut check);
    let broker = args.broker.check(&mut check);
    let mailer = args.notification.check_smtp(&mut check);
    let shop = args.shop.check(&mut check);
    let settings = args.notification.check(&mut check, mailer, secret.as_ref(), &shop);
    let concurrency = args.notification.check_concurrency(&mut check);
    let (secret, order_service, database_url, broker, settings) =
        check.finish(|| Some((secret?, order_service?, database_url?, broker?, settings?)))?;

    let process = Process::new("notification", &args.logs, tracing::Level::INFO)?;
    let lifecycle = &process.lifecycle;
    let start = async {
        process.serve_ops(&args.ops_addr).await?;
        let database = connect_migrated_mysql(&database_url).await?;
        let listener = grpc::Listener {
            socket: listen(&args.grpc_addr, "SECKILL_GRPC_ADDR").await?,
            identity,
        };
        let service = Notification { settings, database, order_service, news: Arc::default() };
        let started = service.start_with(concurrency, shop.profile, lifecycle, &process.metrics);
        grpc::serve(listener, started.services, seckill_proto::DESCRIPTORS, &secret, lifecycle)?;
        broker.consume(Topic::Events, started.recorder, lifecycle, &process.metrics);
        Ok(())
    };
    process.run(start).await
}
