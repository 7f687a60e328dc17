//! What a shop's engineer does with the OpenAPI document.

use std::{path::Path, process::Command};

use serde_json::json;

use crate::harness::{Process, Receiver, Setup, python};

#[tokio::test]
async fn the_document_is_valid_and_a_client_that_is_generated_from_it_buys_and_reads_webhooks() {
    let receiver = Receiver::start().await;
    let app = Setup::standalone().webhooks_to(&receiver.url).start().await;
    let folder = tempfile::tempdir().unwrap();
    let document = app.gateway(0).get("//openapi.json").await;
    std::fs::write(folder.path().join("openapi.json"), &document.text).unwrap();
    let mut buy = python("examples/client/buy.py");
    let interpreter = buy.get_program().to_owned();
    let run = async |arguments: &[&str]| {
        let mut command = Command::new(&interpreter);
        // The generator formats its code with the ruff that lies beside it.
        command
            .args(arguments)
            .current_dir(&folder)
            .env("PATH", Path::new(&interpreter).parent().unwrap());
        let (code, output) = Process::run(command).await;
        assert_eq!(code, 0, "{output}");
        output
    };
    run(&["-m", "openapi_spec_validator", "openapi.json"]).await;
    let generate = "-m openapi_python_client generate --path openapi.json --meta none --output-path seckill_client";
    run(&generate.split(' ').collect::<Vec<_>>()).await;
    let count = "import glob; print(len(glob.glob('seckill_client/api/*/[a-z]*.py')))";
    let operations: usize = document.json["paths"]
        .as_object()
        .unwrap()
        .values()
        .map(|path| path.as_object().unwrap().len())
        .sum();
    assert_eq!(
        run(&["-c", count]).await.trim(),
        operations.to_string(),
        "an operation is left out"
    );

    // Only here is there a client to check the example's types against.
    let example = buy.get_args().next().unwrap().to_str().unwrap().to_owned();
    run(&["-m", "mypy", "--strict", "--follow-imports=silent", &example]).await;

    let sale = app.sale(json!({})).await;
    buy.args([&app.admin.url, &app.buyer(1).token.unwrap(), &sale.id])
        .env("PYTHONPATH", folder.path());
    let (code, output) = Process::run(buy).await;
    assert!(code == 0 && output.ends_with("for Sneaker is unpaid\n"), "{output}");

    app.all_delivered().await;
    let read = "import json, sys; from seckill_client.models import OrderWebhook; \
        event = OrderWebhook.from_dict(json.loads(sys.argv[1])); print(event.type_, event.data.email)";
    assert_eq!(
        run(&["-c", read, &receiver.taken()[0].to_string()]).await,
        "order.created buyer-1@example.com\n"
    );
}
