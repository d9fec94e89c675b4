//! nvcc's command line and its architectures. Knows nothing of CMake's evaluation.

mod architecture;
mod options;
mod spelling;

pub use architecture::{Architecture, Code, CodeSet, Output, Request, gencode_for_names, oldest_architecture};
pub use options::{ParsedOption, is_architecture_option, parse_command_line, parse_option, rejects_host_flag};
pub use spelling::{respell_items, respell_option};
