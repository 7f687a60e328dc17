use std::process::Command;

use serde_json::Value;

#[test]
fn services_depend_only_on_proto_and_platform() {
    let arguments = ["metadata", "--format-version", "1", "--no-deps", "--offline"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let own_dependencies = |name: &str| {
        let package =
            metadata["packages"].as_array().unwrap().iter().find(|each| each["name"] == name);
        let dependencies = package.unwrap()["dependencies"].as_array().unwrap().iter();
        let names = dependencies.map(|dependency| dependency["name"].as_str().unwrap());
        names.filter(|name| name.starts_with("seckill")).collect::<Vec<_>>()
    };
    for service in ["seckill-gateway", "seckill-order", "seckill-notification"] {
        assert_eq!(own_dependencies(service), ["seckill-platform", "seckill-proto"], "{service}");
    }
    for base in ["seckill-platform", "seckill-proto"] {
        assert!(own_dependencies(base).is_empty(), "{base}");
    }
}
