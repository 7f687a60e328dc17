//! A standalone with something to buy.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::ensure;
use seckill_cli::output::print;
use seckill_loadtest::{Plan, Run, Scenario, Shop};
use seckill_platform::{
    api_client::{ApiClient, text},
    files,
};
use serde_json::json;
use tracing::Level;

use super::{
    samples,
    services::{ServiceArgs, Standalone},
};
use crate::{data_folder::DataFolder, loadtest::print_report, roles::Process, settings::given};

const BUYER_EMAIL: &str = "demo@example.com";
const BUYER_PASSWORD: &str = "demo-password";
const CROWD_CONNECTIONS: usize = 256;
const MOST_UNITS_FOR_CROWD: usize = 100;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Have N simulated buyers race for a sale, print the audit, and stop
    #[arg(long, value_name = "N")]
    crowd: Option<NonZeroUsize>,

    /// Go on serving after the crowd
    #[arg(long, requires = "crowd")]
    keep_running: bool,

    /// A folder in which to keep the demo's data [default: a temporary one]
    #[arg(long, env = "SECKILL_DATA_DIR")]
    data_dir: Option<PathBuf>,

    #[command(flatten)]
    services: ServiceArgs,
}

pub async fn run(mut args: Args) -> anyhow::Result<()> {
    let temporary;
    let data_dir = match &args.data_dir {
        Some(path) => path.as_path(),
        None => {
            temporary = tempfile::Builder::new().prefix("seckill-demo-").tempdir()?;
            temporary.path()
        }
    };
    let folder = DataFolder::new(data_dir);
    let is_shop = folder.database_file().metadata().is_ok_and(|file| file.len() > 0)
        && !folder.demo_marker().exists();
    ensure!(
        !is_shop,
        "{} holds a real shop's data; give the demo another folder",
        data_dir.display()
    );
    let gateway = &mut args.services.gateway;
    gateway.sandbox_checkout.get_or_insert(given(&gateway.checkout_url).is_none());
    if args.crowd.is_some() {
        // The whole crowd comes from one address.
        gateway.limits.rate_limit_per_ip.get_or_insert("0".into());
    }
    let Standalone { folder, services } = Standalone::prepare(data_dir, &mut args.services)?;
    files::write_private(&folder.demo_marker(), b"")?;

    let process = Process::new("demo", &args.services.logs, Level::WARN)?;
    // Closing the terminal also removes the temporary folder.
    process.stop_on(tokio::signal::unix::SignalKind::hangup())?;
    let start = async {
        let address = services.start(&process, &folder, &args.services).await?;
        let token = args.services.gateway.admin_token.as_deref().unwrap_or_default();
        let api = ApiClient::new(&format!("http://{address}"), token)?;
        let sale_id = samples::create(&api).await?;
        if let Some(crowd) = args.crowd {
            race(&api, &args.services, crowd.get()).await?;
            if !args.keep_running {
                process.lifecycle.stop();
                return Ok(());
            }
        }
        let mail = if args.services.notification.has_smtp() {
            "sent by SMTP".to_owned()
        } else {
            folder.mail_folder().display().to_string()
        };
        let session = sign_in_demo_buyer(&api).await?;
        print(format_args!(
            include_str!("welcome.txt"),
            url = api.base_url(),
            token = token,
            mail = mail,
            email = BUYER_EMAIL,
            password = BUYER_PASSWORD,
            session = session,
            sale_id = sale_id,
        ))
    };
    let result = process.run(start).await;
    folder.close().await;
    result
}

async fn sign_in_demo_buyer(api: &ApiClient) -> anyhow::Result<String> {
    let credentials = json!({ "email": BUYER_EMAIL, "password": BUYER_PASSWORD });
    // A kept folder has the account already, and any other failure shows at the sign-in.
    let _ = api.post("/accounts", &credentials).await;
    Ok(text(&api.post("/sessions", &credentials).await?, "token")?.to_owned())
}

async fn race(api: &ApiClient, args: &ServiceArgs, buyers: usize) -> anyhow::Result<()> {
    let stock = buyers.div_ceil(10).min(MOST_UNITS_FOR_CROWD);
    // The crowd's addresses are made up, so no real mail server may get them.
    let terms =
        json!({ "price": 4900, "stock": stock, "send_mail": !args.notification.has_smtp() });
    let sale_id =
        samples::create_sale(api, json!({ "name": "Concert ticket" }), 0, 3600, terms).await?;
    print(format_args!(
        "{buyers} buyers race for {stock} concert tickets at {}.\n",
        api.base_url()
    ))?;
    let shop = Shop {
        jwt_secret: args.gateway.buyer_jwt_secret.clone().unwrap_or_default(),
        issuer: given(&args.gateway.jwt_issuer),
        audience: given(&args.gateway.jwt_audience),
        payment_key: None,
    };
    let plan = Plan {
        scenario: Scenario::Rush,
        buyers,
        stock,
        sales: 1,
        connections: CROWD_CONNECTIONS,
        rate: None,
        mail: false,
    };
    let run = Run {
        plan,
        api: api.clone(),
        shop,
        more_gateways: Vec::new(),
        sale_id: Some(sale_id),
        against_bare: false,
    };
    print_report(&run.go().await?, &Default::default())
}
