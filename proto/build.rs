//! Compiles the `.proto` files with protox, so that building needs no protoc.

use std::{env, error::Error, fs, path::PathBuf};

use prost::Message;

const FILES: [&str; 19] = [
    "seckill/v1/accounts.proto",
    "seckill/v1/announcements.proto",
    "seckill/v1/campaigns.proto",
    "seckill/v1/catalog.proto",
    "seckill/v1/changes.proto",
    "seckill/v1/checkout.proto",
    "seckill/v1/deliveries.proto",
    "seckill/v1/doors.proto",
    "seckill/v1/entries.proto",
    "seckill/v1/ledger.proto",
    "seckill/v1/lists.proto",
    "seckill/v1/monitor.proto",
    "seckill/v1/operators.proto",
    "seckill/v1/orders.proto",
    "seckill/v1/provider_tasks.proto",
    "seckill/v1/rules.proto",
    "seckill/v1/screening.proto",
    "seckill/v1/shop.proto",
    "seckill/v1/sign_ins.proto",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=seckill");
    let descriptors = protox::compile(FILES, ["."])?;
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out_dir.join("descriptors.bin"), descriptors.encode_to_vec())?;
    tonic_prost_build::configure()
        .build_transport(false)
        // Most orders have neither.
        .boxed(".seckill.v1.Order.bill")
        .boxed(".seckill.v1.Order.details")
        .compile_fds(descriptors)?;
    Ok(())
}
