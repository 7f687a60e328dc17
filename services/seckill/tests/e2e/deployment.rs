//! Secrets from files and their rotation, TLS, several order services, and the deployment files.

use std::{collections::BTreeSet, path::Path};

use serde_json::json;

use crate::harness::{
    ADMIN_TOKEN, Client, JWT_SECRET, OwnServer, PAYMENT_SECRET, PrivateDatabase, PrivateRedis,
    Process, Receiver, SECRET, Setup, WEBHOOK_SECRET, certificates, free_port, jwt, report,
    seckill, until,
};

fn settings_named_in(path: &Path) -> BTreeSet<String> {
    if path.is_dir() && !path.ends_with("secrets") {
        return path
            .read_dir()
            .unwrap()
            .flat_map(|entry| settings_named_in(&entry.unwrap().path()))
            .collect();
    }
    let text = std::fs::read_to_string(path).unwrap_or_default();
    let words = text.split(|each: char| !each.is_ascii_uppercase() && each != '_');
    words
        .filter(|word| word.len() > "SECKILL_".len() && word.starts_with("SECKILL_"))
        .map(Into::into)
        .collect()
}

#[tokio::test]
async fn the_deployment_files_set_only_what_the_services_read_and_all_that_they_need() {
    let (mut read, mut needed) = (String::new(), BTreeSet::new());
    for role in ["gateway", "order", "notification", "migrate", "doctor"] {
        read += &Process::run(seckill(&[role, "--help"])).await.1;
        let complaints = Process::run(seckill(&[role])).await.1;
        needed.extend(
            complaints
                .lines()
                .filter_map(|line| line.trim().strip_suffix(": it is not set").map(str::to_owned)),
        );
    }
    assert!(needed.len() >= 7, "{needed:?}");
    for folder in ["compose", "k8s"] {
        let named = settings_named_in(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../deploy").join(folder),
        );
        let is_read =
            |name: &str| [']', '='].iter().any(|end| read.contains(&format!(" {name}{end}")));
        for name in &named {
            assert!(
                is_read(name) || name.strip_suffix("_FILE").is_some_and(is_read),
                "{folder} sets {name}"
            );
        }
        for name in &needed {
            assert!(
                named.contains(name) || named.contains(&format!("{name}_FILE")),
                "{folder} lacks {name}"
            );
        }
    }
}

#[tokio::test]
async fn a_secret_comes_from_a_file_and_the_probe_follows_readiness() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("\u{feff}{ADMIN_TOKEN}\r\n  \n")).unwrap();
    let path = file.path().to_str().unwrap();
    let mut app = Setup::standalone()
        .env("SECKILL_ADMIN_TOKEN", "")
        .env("SECKILL_ADMIN_TOKEN_FILE", path)
        .start()
        .await;
    app.admin.get("/admin/sales").await.expect(200);

    for (token, path, complaint) in
        [("also", path, "not both"), ("", "/no/such/file", "SECKILL_ADMIN_TOKEN_FILE: cannot read")]
    {
        let mut command = seckill(&["sale", "list", "--url", &app.admin.url]);
        command.env("SECKILL_ADMIN_TOKEN", token).env("SECKILL_ADMIN_TOKEN_FILE", path);
        let (code, output) = Process::run(command).await;
        assert!(code == 1 && output.contains(complaint), "{output}");
    }

    let address = app.service("gateway").ops.url.replace("http://127.0.0.1", "0.0.0.0");
    assert_eq!(app.cli(&["probe", "--ops-addr", &address]).await.0, 0);
    app.stop_all().await;
    assert_eq!(app.cli(&["probe", "--ops-addr", &address]).await.0, 1);
}

#[tokio::test]
async fn every_secret_is_replaced_one_process_at_a_time() {
    let new_key = "whsec_YS1uZXctc2VjcmV0LWZvci10aGUtdGVzdC1zaG9w";
    let secrets = [
        ("SECRET", SECRET, "another-secret-that-the-services-share"),
        ("ADMIN_TOKEN", ADMIN_TOKEN, "another-operators-token"),
        ("BUYER_JWT_SECRET", JWT_SECRET, "another-key-of-the-shop"),
        ("PAYMENT_SECRET", PAYMENT_SECRET, new_key),
        ("WEBHOOK_SECRET", WEBHOOK_SECRET, new_key),
    ];
    let receiver = Receiver::start().await;
    let mut app = Setup::servers().webhooks_to(&receiver.url).start().await;
    let sale = app.sale(json!({ "stock": 100 })).await;
    let old_pass = json!({ "pass": app.buyer(99).pass(&sale).await });
    let cookie = app.cookie_from("/operator-session", json!({ "token": ADMIN_TOKEN })).await;

    // First the new ones are accepted too, and then they are used. Clients keep the old ones.
    let mut buyers = 0..;
    for is_swapped in [false, true] {
        for role in ["gateway", "order", "notification"] {
            let process = app.process(role);
            process.stop().await;
            for (name, old, new) in secrets {
                let (current, previous) = if is_swapped { (new, old) } else { (old, new) };
                process
                    .command
                    .env(format!("SECKILL_{name}"), current)
                    .env(format!("SECKILL_PREVIOUS_{name}"), previous);
            }
            process.start_again();
            app.ready().await;
            let number = buyers.next().unwrap();
            let order = app.buyer(number).win(&sale).await;
            assert_eq!(app.pay(&format!("payment-{number}"), &order).await["status"], "paid");
            app.with_cookie(reqwest::Method::GET, &sale.admin_path, &cookie, json!({}))
                .await
                .expect(200);
            app.all_delivered().await;
        }
    }
    assert_eq!(receiver.taken().len(), 12);
    let order = app.buyer(99).order(&sale, old_pass.clone()).await.expect(202);

    let gateway = app.process("gateway");
    gateway.stop().await;
    secrets
        .iter()
        .for_each(|(name, ..)| _ = gateway.command.env_remove(format!("SECKILL_PREVIOUS_{name}")));
    gateway.start_again();
    app.ready().await;
    app.admin.get("/admin/sales").await.expect(401);
    app.buyer(99).get("/orders").await.expect(401);
    let callback = report("payment", "late", &order);
    app.gateway(0).callback_once(&callback).await.expect(401);
    let renewed =
        app.gateway(0).with_token(&jwt(secrets[2].2, &json!({ "sub": "buyer-99", "exp": 9e9 })));
    renewed.order(&sale, old_pass).await.expect_problem(403, "invalid_pass");

    app.gateway(0)
        .callback_signed(&callback, new_key, chrono::Utc::now().timestamp())
        .await
        .expect(200);
}

#[tokio::test]
async fn a_gateway_spreads_its_calls_and_misses_no_order_service_that_is_gone() {
    let mut app = Setup::servers().two_of_each().start().await;
    let hosts: Vec<_> = app.all("order").map(|order| format!("localhost:{}", order.port)).collect();
    let gateway = app.process("gateway");
    gateway.stop().await;
    gateway.command.env("SECKILL_ORDER_URL", format!("http://{}", hosts.join(",")));
    gateway.start_again();
    app.ready().await;

    let (sale, cancelled) = (app.sale(json!({})).await, "order_events_total{event=\"cancelled\"}");
    until("both have served it", async || {
        app.buyer(0).cancel(&sale, &app.buyer(0).win(&sale).await).await.expect(200);
        app.service("order")
            .metric(cancelled)
            .await
            .min(app.all("order").last().unwrap().metric(cancelled).await)
            > 0.0
    })
    .await;
    app.process("order").stop().await;
    for _ in 0..20 {
        app.admin.get_once("/admin/sales").await.expect(200);
    }

    // A frozen one still accepts connections.
    app.process("order").start_again();
    app.ready().await;
    let before = app.service("gateway").process.output().len();
    until("it is in use again", async || {
        app.buyer(0).cancel(&sale, &app.buyer(0).win(&sale).await).await.expect(200);
        app.service("order").metric(cancelled).await > 0.0
    })
    .await;
    app.service("order").process.signal("STOP");
    until("it is missed", async || {
        // A call's deadline or the connection's keep-alive, whichever comes first.
        let log = app.service("gateway").process.output();
        ["DeadlineExceeded", "connection reset"].iter().any(|sign| log[before..].contains(sign))
    })
    .await;
    for _ in 0..20 {
        app.admin.get_once("/admin/sales").await.expect(200);
    }
}

#[tokio::test]
async fn every_link_is_tls_under_a_private_authority_and_under_no_other() {
    let ((_folder, [authority, certificate, key]), (_other_folder, [other, ..])) =
        (certificates(), certificates());
    let [redis_port, amqp_port] = [free_port(), free_port()].map(|port| port.to_string());
    let redis_settings = [
        "--tls-port",
        &redis_port,
        "--tls-cert-file",
        &certificate,
        "--tls-key-file",
        &key,
        "--tls-auth-clients",
        "no",
    ];
    let amqp_settings = format!(
        "listeners.ssl.1 = 127.0.0.1:{amqp_port}\nssl_options.certfile = {certificate}\nssl_options.keyfile = {key}\nssl_options.verify = verify_none\nssl_options.fail_if_no_peer_cert = false\n"
    );
    let (_redis, mysql, rabbitmq) = tokio::join!(
        PrivateRedis::with(&redis_settings),
        OwnServer::mysql_with(vec![
            format!("--ssl-cert={certificate}"),
            format!("--ssl-key={key}")
        ]),
        OwnServer::rabbitmq_with(&amqp_settings),
    );
    let database = PrivateDatabase::on(&mysql.url).await.migrate().await;
    let urls = [
        ("SECKILL_REDIS_URL", format!("rediss://127.0.0.1:{redis_port}")),
        ("SECKILL_DATABASE_URL", format!("{}?ssl-mode=verify_identity", database.url)),
        (
            "SECKILL_AMQP_URL",
            rabbitmq
                .url
                .replace("amqp:", "amqps:")
                .replace(&format!(":{}/", rabbitmq.port), &format!(":{amqp_port}/")),
        ),
    ];
    let setup = urls
        .iter()
        .fold(Setup::servers().database(database), |setup, (name, url)| setup.env(name, url));
    let mut app = setup.grpc_tls(&certificate, &key).env("SSL_CERT_FILE", &authority).start().await;
    let sale = app.sale(json!({})).await;
    app.buyer(0).win(&sale).await;
    app.mailbox.titled("You got it").await;
    let health = app.admin.get("/admin/health").await.expect(200);
    assert_eq!(crate::harness::each(&health["parts"], "state"), ["up"; 7]);

    let mut doctor = seckill(&["doctor"]);
    doctor.envs(urls).env("SSL_CERT_FILE", &other);
    let (_, findings) = Process::run(doctor).await;
    assert_eq!(
        findings.matches("UnknownIssuer").count() + findings.matches("BadSignature").count(),
        3,
        "{findings}"
    );
    let gateway = app.process("gateway");
    gateway.stop().await;
    gateway.command.env("SSL_CERT_FILE", &other);
    gateway.start_again();
    let is_refused =
        |line: &str| line.contains("waiting for the order service") && line.contains("certificate");
    until("it refuses the order service", async || {
        app.service("gateway").process.output().lines().any(is_refused)
    })
    .await;
    assert_eq!(Client::new(app.service("gateway").port).get_once("//readyz").await.status, 503);
}
