//! Finds out whether a window can open at all, and says why not. Bevy would panic.

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, Result, anyhow, bail};
use bevy::render::settings::WgpuSettings;

const HEADLESS_HINT: &str = "the subcommands work without one (see `sinew --help`)";

pub fn check_desktop() -> Result<()> {
    let uses_x11 = cfg!(all(unix, not(target_os = "macos")));
    if uses_x11 && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        bail!("cannot open a window: there is no display, as DISPLAY is not set; {HEADLESS_HINT}");
    }
    catching("cannot open a window", find_gpu)?.map(drop)
}

pub fn find_gpu() -> Result<wgpu::Adapter> {
    let backends = WgpuSettings::default().backends.unwrap_or_default();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    bevy::tasks::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default())).ok().with_context(|| {
        format!("cannot open a window: no GPU with a Vulkan, Metal or DirectX 12 driver was found; {HEADLESS_HINT}")
    })
}

/// Runs start-up code of others that reports failure by panicking, and makes that an error.
pub fn catching<T>(what: &str, start: impl FnOnce() -> T) -> Result<T> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(start));
    panic::set_hook(usual_hook);
    outcome.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let cause = text.and_then(|text| text.lines().next()).unwrap_or("the desktop refused");
        match cause.contains("XOpenDisplayFailed") {
            true => anyhow!(
                "{what}: the display '{}' does not answer; {HEADLESS_HINT}",
                std::env::var("DISPLAY").unwrap_or_default()
            ),
            false => anyhow!("{what}: {cause}"),
        }
    })
}
