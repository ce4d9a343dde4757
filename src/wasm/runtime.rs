//! What the module sets up for itself: memory, and a word on panics.

use wasm_bindgen::prelude::*;

#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Growing memory is slow in V8, so what a small run needs is claimed at once. Much more sets off a garbage collection.
const FIRST_CLAIM: usize = 6 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn console_error(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    // A panic traps with no word of its cause, so say it first.
    std::panic::set_hook(Box::new(|panic| console_error(&panic.to_string())));
    std::hint::black_box(Vec::<u8>::with_capacity(FIRST_CLAIM));
}
