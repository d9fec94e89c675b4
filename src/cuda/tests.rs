use super::*;

fn launches(text: &str) -> Vec<(String, bool)> {
    let launches = scan(text.as_bytes()).symbols.into_iter().flat_map(|symbol| symbol.device_launches);
    launches.map(|launch| (launch.name.to_string(), launch.certain)).collect()
}

#[test]
fn finds_launches_from_device_code() {
    let child = [("child".to_owned(), true)];
    assert_eq!(launches("__global__ void parent() { child<<<1, 1>>>(); }"), child);
    assert_eq!(launches("__global__ void parent() { child << <1, 1 >> >(); }"), child);
    assert_eq!(
        launches("namespace n { __global__ void __launch_bounds__(8) p() { if (a) { n::child<A<3>><<<1,1>>>(); } } }"),
        child
    );
    assert_eq!(launches("#ifndef K_H\n#define K_H\n__device__ void f() { child<<<1, 1>>>(); }\n#endif"), child);
    assert_eq!(
        launches(
            "__device__ void f() {\n#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ >= 350)\nchild<<<1, 1>>>();\n#endif\n}"
        ),
        child
    );
    assert_eq!(
        launches("__device__ void f() {\n#ifdef CDP\nchild<<<1, 1>>>();\n#endif\n}"),
        [("child".to_owned(), false)]
    );
}

#[test]
fn passes_over_what_is_no_launch_from_device_code() {
    for text in [
        "void host() { child<<<1, 1>>>(); }",
        "__global__ void k() {} void host() { k<<<1, 1>>>(); }",
        "__global__ void k() { /* child<<<1, 1>>>(); */ puts(\"a<<<b\"); // c<<<1>>>\n }",
        "__global__ void k() { puts(R\"x(\" c<<<1>>>)x\"); }",
        "__global__ void k() {\n#if 0\nchild<<<1, 1>>>(); don't\n#endif\n}",
        "__host__ __device__ void f() {\n#ifndef __CUDA_ARCH__\nchild<<<1, 1>>>();\n#endif\n}",
        "__device__ void f() { operator<<<int>(a, b); }",
        "__global__ void k() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} } void host() { k<<<1, 1>>>(); }",
        "__global__ void k() { LOOP { END_LOOP } void host() { k<<<1, 1>>>(); }",
        "#ifdef CDP\n__global__\n#endif\nvoid run() { child<<<1, 1>>>(); }",
    ] {
        assert_eq!(launches(text), [], "{text}");
    }
}

#[test]
fn tells_declarations_from_definitions() {
    let text = "extern \"C\" { int a(int); } __device__ int b(int x = 1) { return x; } extern __constant__ float c[4];
                template <class T> __global__ void d(T*); template __global__ void d<int>(int*);
                struct S { __device__ void e(); }; __device__ void S::e() {}";
    let found: Vec<_> =
        scan(text.as_bytes()).symbols.iter().map(|it| (it.at.name.to_string(), it.kind, it.is_definition)).collect();
    let expected = [
        ("a", SymbolKind::HostFunction, false),
        ("b", SymbolKind::DeviceFunction, true),
        ("c", SymbolKind::DeviceVariable, false),
        ("d", SymbolKind::Kernel, false),
        ("e", SymbolKind::DeviceFunction, false),
        ("e", SymbolKind::DeviceFunction, true),
    ];
    assert_eq!(found, expected.map(|(name, kind, is_definition)| (name.to_owned(), kind, is_definition)));
}

#[test]
fn a_tested_macro_is_a_whole_word_in_a_condition() {
    assert!(tests_macro(b"  #  if defined(NVCC)\n", "NVCC"));
    assert!(!tests_macro(b"#ifdef __NVCC__\n// NVCC\n", "NVCC"));
}

#[test]
fn a_symbol_belongs_to_its_innermost_scope() {
    let text = "namespace a { namespace b { void f(); } struct S { void g(); }; extern \"C\" { void h(); } }
                void a::b::f() {} template <class T> void Box<T>::open() {} void top();";
    let found: Vec<String> =
        scan(text.as_bytes()).symbols.iter().map(|it| format!("{}:{}", it.scope, it.at.name)).collect();
    assert_eq!(found, ["b:f", "S:g", "a:h", "b:f", "Box:open", ":top"]);
}

#[test]
fn the_outline_has_the_live_includes() {
    let text = "#include <a.h>\n/*\n#include <b.h>\n*/ char c = '\"'; auto s = R\"(\n#include <c.h>\n)\"; // \\\n#include <d.h>
                #if 0 && X\n#include <e.h>\n#elif Y\n#  include \"f.h\"\n#endif";
    let includes = outline(text.as_bytes()).includes;
    let found: Vec<_> = includes.iter().map(|it| (&text[it.offset as usize..][..it.name.len()], it.certain)).collect();
    assert_eq!(found, [("a.h", true), ("f.h", false)]);
}

#[test]
fn the_outline_tells_which_files_are_worth_a_scan() {
    let host_only = outline(b"__global__ void k(int* p) { if (p) { /* } */ *p = '{'; } } void f() { k<<<1, 1>>>(0); }");
    assert!(!host_only.may_launch_on_device && !host_only.may_launch_template);
    assert_eq!((host_only.device_names, host_only.device_declarations), (vec!["k".into()], vec![]));

    let nested = outline(b"__global__ void k() { { /* } */ } child<int> << <1, 1>> >(); }");
    assert!(nested.may_launch_on_device && nested.may_launch_template);

    let text = b"extern __constant__ int a[2]; __constant__ int b[2]; __device__ extern int c; __device__ int d(int);";
    assert_eq!(outline(text).device_declarations, ["a", "c", "d"]);
    assert_eq!(outline(text).device_names, ["a", "b", "c", "d"]);
}

#[test]
fn a_macro_call_may_define_what_it_names() {
    let scan = scan(b"DEFINE_SOLVER(solve_float, float)\nvoid other(int size);");
    assert!(scan.macro_mentions("solve_float") && !scan.macro_mentions("size"));
}
