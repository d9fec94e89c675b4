pub mod catalog;
pub mod cuda;
pub mod files;
pub mod model;
pub mod nvcc;
pub mod syntax;
