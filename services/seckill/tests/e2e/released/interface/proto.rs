//! Calls, messages and enums, from the order service's gRPC reflection.

use std::collections::BTreeMap;

use prost::Message;
use prost_types::{
    DescriptorProto, EnumDescriptorProto, FileDescriptorProto, FileDescriptorSet,
    field_descriptor_proto::{Label, Type},
};
use tonic::transport::Channel;
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
    server_reflection_request::MessageRequest, server_reflection_response::MessageResponse,
};

use super::{Facts, breaks};
use crate::harness::App;

/// The files that have a service, and all that they import.
pub async fn files(app: &App) -> Vec<FileDescriptorProto> {
    let url = format!("http://127.0.0.1:{}", app.service("order").port);
    let channel = Channel::from_shared(url).unwrap().connect().await.unwrap();
    let (mut client, mut files) = (ServerReflectionClient::new(channel), BTreeMap::new());
    let mut questions = vec![MessageRequest::ListServices(String::new())];
    while let Some(question) = questions.pop() {
        let request =
            ServerReflectionRequest { host: String::new(), message_request: Some(question) };
        let answers = client.server_reflection_info(futures_util::stream::iter([request])).await;
        match answers.unwrap().into_inner().message().await.unwrap().unwrap().message_response {
            Some(MessageResponse::ListServicesResponse(list)) => {
                let names = list.service.into_iter().map(|service| service.name);
                let own = names.filter(|name| name.starts_with("seckill."));
                questions.extend(own.map(MessageRequest::FileContainingSymbol));
            }
            Some(MessageResponse::FileDescriptorResponse(found)) => {
                let file = FileDescriptorProto::decode(&*found.file_descriptor_proto[0]).unwrap();
                let imports = file.dependency.iter().filter(|name| !files.contains_key(*name));
                questions.extend(imports.cloned().map(MessageRequest::FileByFilename));
                files.insert(file.name().to_owned(), file);
            }
            other => panic!("{other:?}"),
        }
    }
    files.into_values().collect()
}

pub fn facts(files: &[FileDescriptorProto]) -> Facts {
    let mut facts = Facts::new();
    for file in files {
        read_types(file.package(), &file.message_type, &file.enum_type, &mut facts);
        for service in &file.service {
            let subject = format!("service {}.{}", file.package(), service.name());
            facts.extend(service.method.iter().map(|call| {
                let stream = |is_stream| if is_stream { "stream " } else { "" };
                let takes = [stream(call.client_streaming()), call.input_type()].concat();
                let gives = [stream(call.server_streaming()), call.output_type()].concat();
                format!("{subject}: has {}({takes}) returns ({gives})", call.name())
            }));
        }
    }
    facts
}

fn read_types(
    scope: &str,
    messages: &[DescriptorProto],
    enums: &[EnumDescriptorProto],
    facts: &mut Facts,
) {
    for each in enums {
        let values =
            each.value.iter().map(|value| format!("{} = {}", value.name(), value.number()));
        facts.extend(values.map(|value| format!("enum {scope}.{}: has {value}", each.name())));
    }
    for message in messages {
        let name = format!("{scope}.{}", message.name());
        for field in &message.field {
            let label = match field.oneof_index {
                _ if field.proto3_optional() => "optional ".into(),
                Some(index) => format!("oneof {} ", message.oneof_decl[index as usize].name()),
                None if field.label() == Label::Repeated => "repeated ".into(),
                None => String::new(),
            };
            let scalar = field.r#type().as_str_name().trim_start_matches("TYPE_").to_lowercase();
            let kind = field.type_name.clone().unwrap_or(scalar);
            facts.insert(format!(
                "message {name}: has {label}{kind} {} = {}",
                field.name(),
                field.number()
            ));
        }
        read_types(&name, &message.nested_type, &message.enum_type, facts);
    }
}

#[test]
fn what_breaks_a_peer_is_found_and_additions_are_not() {
    let all = FileDescriptorSet::decode(seckill_proto::DESCRIPTORS).unwrap().file;
    let orders = all.into_iter().find(|file| file.name().ends_with("/orders.proto")).unwrap();
    let count_breaks = |edit: fn(&mut FileDescriptorProto)| {
        let mut files = [orders.clone()];
        let released = facts(&files);
        edit(&mut files[0]);
        breaks(&released, &facts(&files)).len()
    };
    assert_eq!(count_breaks(|file| file.message_type[0].field[0].number = Some(99)), 1);
    assert_eq!(count_breaks(|file| file.message_type[0].field[0].name = Some("x".into())), 1);
    assert_eq!(count_breaks(|file| file.message_type[0].field[1].set_type(Type::Float)), 1);
    assert_eq!(count_breaks(|file| file.message_type[0].field[1].set_label(Label::Repeated)), 1);
    assert_eq!(count_breaks(|file| file.enum_type[0].value[1].number = Some(99)), 1);
    assert_eq!(count_breaks(|file| _ = file.service[0].method.pop()), 1);
    assert_eq!(count_breaks(|file| file.message_type[0].field.push(Default::default())), 0);
}
