//! Lists and tracking numbers. What is taken must be one line that can be stored.
#![no_main]

use seckill_domain::ListKind;
use seckill_text::{
    list_sheet,
    sheet::{FileOptions, mistakes::Mistakes},
    shipment_sheet,
};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let options = FileOptions::default();
    for list in [ListKind::Blocked, ListKind::Codes] {
        if let Ok((values, understood)) = list_sheet::read(file, list, &options, None) {
            assert_eq!(values.len(), understood.count);
            assert!(
                values
                    .iter()
                    .all(|it| (1..=255).contains(&it.len()) && !it.contains(char::is_control))
            );
        }
    }
    let _ = shipment_sheet::read(file, &options, "", &mut Mistakes::default());
});
