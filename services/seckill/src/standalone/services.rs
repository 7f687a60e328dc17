//! The wiring that the standalone and the demo share.

use std::{
    net::{Ipv4Addr, SocketAddr},
    path::Path,
    sync::Arc,
};

use seckill_gateway::{
    Gateway, counts::MemoryCounts, gate::MemoryGate, identity::sessions::SqliteSessions,
    room::MemoryRoom, submit::CommitSubmitter,
};
use seckill_notification::{
    Concurrency, Notification,
    mailer::{FolderMailer, Mailer},
};
use seckill_order::OrderService;
use seckill_platform::grpc::RpcChannel;
use tokio::sync::Notify;

use crate::{
    data_folder::{DataFolder, LockedFolder},
    roles::{Process, listen, migrate::pause_restored},
    settings::{
        Check, DrandArgs, GatewayArgs, LogArgs, NotificationArgs, SecretArgs, ShopArgs, given,
    },
};

#[derive(clap::Args)]
pub struct ServiceArgs {
    #[command(flatten)]
    pub gateway: GatewayArgs,
    #[command(flatten)]
    pub notification: NotificationArgs,
    #[command(flatten)]
    shop: ShopArgs,
    #[command(flatten)]
    drand: DrandArgs,

    #[command(flatten)]
    secret: SecretArgs,

    /// Where /metrics listens [default: nowhere]
    #[arg(long, env = "SECKILL_OPS_ADDR")]
    ops_addr: Option<String>,

    #[command(flatten)]
    pub logs: LogArgs,
}

pub struct Standalone {
    pub folder: LockedFolder,
    pub services: Services,
}

pub struct Services {
    gateway: seckill_gateway::Settings,
    options: seckill_gateway::Options,
    drand_url: String,
    notification: seckill_notification::Settings,
    concurrency: Concurrency,
}

impl Standalone {
    /// Locks the folder, fills in the secrets that `args` lack, and checks the settings.
    pub fn prepare(data_dir: &Path, args: &mut ServiceArgs) -> anyhow::Result<Self> {
        let folder = DataFolder::new(data_dir).lock()?;
        folder.fill_secrets([
            ("SECKILL_SECRET", &mut args.secret.secret),
            ("SECKILL_ADMIN_TOKEN", &mut args.gateway.admin_token),
            ("SECKILL_BUYER_JWT_SECRET", &mut args.gateway.buyer_jwt_secret),
        ])?;

        let mut check = Check::default();
        let secret = args.secret.check(&mut check);
        let shop = args.shop.check(&mut check);
        let mailer: Option<Arc<dyn Mailer>> = if args.notification.has_smtp() {
            args.notification.check_smtp(&mut check)
        } else {
            let sender = &mut args.notification.mail_from;
            *sender = given(sender).or(Some("seckill@localhost".into()));
            Some(Arc::new(FolderMailer(folder.mail_folder())))
        };
        let notification = args.notification.check(&mut check, mailer, secret.as_ref(), &shop);
        let gateway = args.gateway.check(&mut check, secret, &shop);
        let options = args.gateway.check_options(&mut check, &shop);
        let drand_url = args.drand.check(&mut check);
        let concurrency = args.notification.check_concurrency(&mut check);
        let services = check.finish(|| {
            Some(Services {
                gateway: gateway?,
                options,
                drand_url,
                notification: notification?,
                concurrency,
            })
        })?;
        Ok(Self { folder, services })
    }
}

impl Services {
    /// Gives the address at which this machine reaches the API.
    pub async fn start(
        mut self,
        process: &Process,
        folder: &LockedFolder,
        args: &ServiceArgs,
    ) -> anyhow::Result<SocketAddr> {
        let Process { lifecycle, metrics, .. } = process;
        let database = folder.open_database().await?;
        if folder.backup_marker().exists() {
            pause_restored(&database).await?;
            std::fs::remove_file(folder.backup_marker())?;
        }
        let listener = listen(&args.gateway.http_addr, "SECKILL_HTTP_ADDR").await?;
        let mut address = listener.local_addr()?;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        if let Some(ops_addr) = &given(&args.ops_addr) {
            process.serve_ops(ops_addr).await?;
        }

        if !args.notification.has_smtp() {
            // Mails in a folder are read on this machine.
            self.notification.mail.public_url.get_or_insert_with(|| format!("http://{address}"));
        }

        let news = Arc::new(Notify::new());
        let order_service = OrderService::start_with(
            database.clone(),
            news.clone(),
            seckill_order::Settings::new(self.gateway.secret.clone()),
            self.drand_url,
            lifecycle,
            metrics,
        );
        let order_service = RpcChannel::in_process(order_service.services());
        let notification = Notification {
            database: database.clone(),
            order_service: order_service.clone(),
            settings: self.notification,
            news,
        };
        let notification_service = RpcChannel::in_process(
            notification
                .start_with(self.concurrency, self.options.profile.clone(), lifecycle, metrics)
                .services,
        );
        let gateway = Gateway {
            settings: self.gateway,
            notification_service: Some(notification_service),
            broker: None,
            redis: None,
            gate: Arc::new(MemoryGate::new(args.gateway.max_backlog.get())),
            room: Arc::new(MemoryRoom::default()),
            counts: Arc::new(MemoryCounts::default()),
            sessions: Arc::new(SqliteSessions(database)),
            submitter: Arc::new(CommitSubmitter::new(order_service.clone())?),
            order_service,
        };
        let gateway = gateway.start_with(self.options, lifecycle, metrics);
        gateway.ready().await;
        gateway.serve(listener, lifecycle);
        Ok(address)
    }
}
