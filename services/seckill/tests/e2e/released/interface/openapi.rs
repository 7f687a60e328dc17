//! Routes, fields and error codes, from the OpenAPI document.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Facts, assert_edits_break};

/// A request may come to accept more, and an answer may come to promise more.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Request,
    Answer,
}

struct Reader<'a> {
    schemas: &'a Value,
    seen: BTreeSet<String>,
    facts: Facts,
}

pub fn facts(document: &Value) -> Facts {
    let schemas = &document["components"]["schemas"];
    let mut reader = Reader { schemas, seen: BTreeSet::new(), facts: Facts::new() };
    for (path, operations) in fields(&document["paths"]) {
        for (method, operation) in fields(operations) {
            reader.route(&format!("route {} {path}", method.to_uppercase()), operation);
        }
    }
    reader.facts
}

fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl<'a> Reader<'a> {
    fn note(&mut self, subject: &str, statement: String) {
        self.facts.insert(format!("{subject}: {statement}"));
    }

    fn route(&mut self, route: &str, operation: &'a Value) {
        let ways_in = items(&operation["security"]).map(|way| fields(way).next());
        let ways_in: Vec<_> = ways_in.map(|way| way.map_or("anybody", |(name, _)| name)).collect();
        for way in if ways_in.is_empty() { vec!["anybody"] } else { ways_in } {
            self.note(route, format!("is open to {way}"));
        }
        for parameter in items(&operation["parameters"]) {
            let name = format!("{} {}", text(&parameter["in"]), text(&parameter["name"]));
            self.takes(route, &name, &parameter["schema"], parameter["required"] == true);
        }
        let body = &operation["requestBody"];
        for (media_type, content) in fields(&body["content"]) {
            self.takes(route, media_type, &content["schema"], body["required"] == true);
            // Whoever sent the empty body can go on doing so while no field is required.
            let name = text(&content["schema"]["$ref"]).rsplit('/').next().unwrap();
            if self.schemas[name]["type"] == "object" && self.schemas[name]["required"].is_null() {
                self.note(route, format!("takes {media_type} as Nothing"));
            }
        }
        for (status, response) in fields(&operation["responses"]) {
            self.response(route, status, response);
        }
    }

    fn response(&mut self, route: &str, status: &str, response: &'a Value) {
        // It is the same for every route.
        let route = if status == "default" { "route *" } else { route };
        let mut parts = Vec::from_iter(fields(&response["headers"]).map(|(name, _)| name.clone()));
        for (media_type, content) in fields(&response["content"]) {
            let types = self.types(&content["schema"], Side::Answer);
            parts.extend(types.iter().map(|name| format!("{media_type} {name}")));
        }
        if !status.starts_with(['2', '3']) {
            let codes = text(&response["description"]).split('`').skip(1).step_by(2);
            parts.extend(codes.map(|code| format!("`{code}`")));
        }
        if parts.is_empty() {
            self.note(route, format!("answers {status}"));
        }
        parts.iter().for_each(|part| self.note(route, format!("answers {status} with {part}")));
    }

    fn takes(&mut self, subject: &str, name: &str, schema: &'a Value, is_required: bool) {
        for kind in self.types(schema, Side::Request) {
            self.note(subject, format!("takes {name} as {kind}"));
        }
        if !schema["default"].is_null() {
            self.note(subject, format!("defaults {name} to {}", schema["default"]));
        }
        if is_required {
            self.note(subject, format!("requires {name}"));
        }
    }

    fn gives(&mut self, subject: &str, name: &str, schema: &'a Value, is_required: bool) {
        let types = self.types(schema, Side::Answer);
        for kind in types.iter().filter(|kind| *kind != "null") {
            self.note(subject, format!("gives {name} as {kind}"));
        }
        if is_required && !types.contains(&"null".into()) {
            self.note(subject, format!("gives {name} always"));
        }
    }

    /// What a value may be. The facts of each named schema on the way are noted too.
    fn types(&mut self, schema: &'a Value, side: Side) -> Vec<String> {
        if let Some(reference) = schema["$ref"].as_str() {
            let name = reference.rsplit('/').next().unwrap();
            let subject =
                format!("{} {name}", if side == Side::Answer { "answer" } else { "request" });
            if self.seen.insert(subject.clone()) {
                self.describe(&subject, &self.schemas[name], side);
            }
            return vec![name.to_owned()];
        }
        let mut types = Vec::new();
        for choice in items(&schema["oneOf"]) {
            types.extend(self.types(choice, side));
        }
        for kind in items(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str) {
            let (container, element) = match kind {
                "array" => ("list", &schema["items"]),
                _ => ("map", &schema["additionalProperties"]),
            };
            if kind != "null" && element.is_object() {
                let elements = self.types(element, side);
                types.extend(elements.iter().map(|element| format!("{container} of {element}")));
            } else {
                types.push(
                    schema["format"].as_str().filter(|_| kind != "null").unwrap_or(kind).into(),
                );
            }
        }
        types
    }

    fn describe(&mut self, subject: &str, schema: &'a Value, side: Side) {
        for part in items(&schema["allOf"]) {
            let named = part["$ref"].as_str().and_then(|path| path.rsplit('/').next());
            self.describe(subject, named.map_or(part, |name| &self.schemas[name]), side);
        }
        for kind in self.types(schema, side) {
            self.note(subject, format!("is {kind}"));
        }
        items(&schema["enum"]).for_each(|value| self.note(subject, format!("may be {value}")));
        for (name, field) in fields(&schema["properties"]) {
            let is_required = items(&schema["required"]).any(|required| required == name);
            match side {
                Side::Request => self.takes(subject, name, field, is_required),
                Side::Answer => self.gives(subject, name, field, is_required),
            }
            // A page of a list spells its element out.
            if field["items"]["$ref"].is_null() && field["type"] == "array" {
                self.describe(&format!("{subject}.{name}"), &field["items"], side);
            }
            let choices = text(&field["pattern"]).strip_prefix("^(").unwrap_or_default();
            for choice in choices.trim_end_matches(")$").split_terminator('|') {
                self.note(subject, format!("may have {name} {choice}"));
            }
        }
    }
}

#[test]
fn what_breaks_a_client_is_found_and_additions_are_not() {
    let document = r#"{
        "paths": { "/orders": { "post": {
            "parameters": [{ "in": "query", "name": "wait", "required": false, "schema": { "type": "integer" } }],
            "requestBody": { "content": { "json": { "schema": { "$ref": "/Purchase" } } } },
            "responses": {
                "202": { "content": { "json": { "schema": { "$ref": "/Order" } } } },
                "409": { "description": "`sold_out` or `ended`" } } } } },
        "components": { "schemas": {
            "Purchase": { "required": ["pass"], "properties": {
                "pass": { "type": "string" }, "quantity": { "type": "number" } } },
            "Order": { "required": ["id"], "properties": { "id": { "type": ["string"] } } } } } }"#;
    let read = |text: &str| facts(&serde_json::from_str(text).unwrap());
    let (id, nullable_id) = (r#"["string"]"#, r#"["string", "null"]"#);
    assert_edits_break(
        read,
        document,
        &[
            ("`ended`", "`over`", &["gone: route POST /orders: answers 409 with `ended`"]),
            ("wait", "hold", &["gone: route POST /orders: takes query wait as integer"]),
            ("false", "true", &["new: route POST /orders: requires query wait"]),
            ("quantity", "units", &["gone: request Purchase: takes quantity as number"]),
            (r#"["pass"]"#, r#"["quantity"]"#, &["new: request Purchase: requires quantity"]),
            (id, r#"["integer"]"#, &["gone: answer Order: gives id as string"]),
            (id, nullable_id, &["gone: answer Order: gives id always"]),
            (r#"["pass"]"#, "[]", &[]),
            (r#""id": {"#, r#""sku": { "type": "string" }, "id": {"#, &[]),
        ],
    );
    let moved = super::breaks(&read(document), &read(&document.replace("/orders", "/buy")));
    assert!(moved.contains(&"gone: route POST /orders: is open to anybody".into()));
}
