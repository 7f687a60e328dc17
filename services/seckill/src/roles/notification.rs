use std::sync::Arc;

use seckill_notification::Notification;
use seckill_platform::{amqp::Topic, grpc};

use super::{Process, connect_migrated_mysql, listen};
use crate::settings::{
    BrokerArgs, Check, DatabaseArgs, LogArgs, NotificationArgs, OrderUrlArgs, SecretArgs,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    notification: NotificationArgs,

    /// Where gRPC listens
    #[arg(long, env = "SECKILL_GRPC_ADDR", default_value = "127.0.0.1:50052")]
    grpc_addr: String,

    /// Where /healthz, /readyz and /metrics listen
    #[arg(long, env = "SECKILL_OPS_ADDR", default_value = "127.0.0.1:9083")]
    ops_addr: String,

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
    let broker = args.broker.check(&mut check);
    let mailer = args.notification.check_smtp(&mut check);
    let sender = args.notification.check_sender(&mut check);
    let (secret, order_service, database_url, broker, mailer, sender) = check
        .finish(|| Some((secret?, order_service?, database_url?, broker?, mailer?, sender?)))?;

    let process = Process::new("notification", &args.logs, tracing::Level::INFO)?;
    let lifecycle = &process.lifecycle;
    let start = async {
        process.serve_ops(&args.ops_addr).await?;
        let database = connect_migrated_mysql(&database_url).await?;
        let listener = listen(&args.grpc_addr, "SECKILL_GRPC_ADDR").await?;
        let service = Notification {
            database,
            order_service,
            mailer: Arc::new(mailer),
            sender,
            news: Arc::default(),
        };
        let recorder = service.start(lifecycle, &process.metrics);
        grpc::serve(
            listener,
            grpc::Services::default(),
            seckill_proto::DESCRIPTORS,
            &secret,
            lifecycle,
        )?;
        broker.consume(Topic::Events, recorder, lifecycle);
        Ok(())
    };
    process.run(start).await
}
