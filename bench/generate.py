"""Projects that are large in one way each. A generator takes a size, and returns file contents by path."""

from collections.abc import Callable
from pathlib import Path

Tree = dict[str, str]

MODERN = "cmake_minimum_required(VERSION 3.20)\nset(CMAKE_CUDA_ARCHITECTURES 75)\nproject(bench CXX CUDA)\n"
LEGACY = "cmake_minimum_required(VERSION 3.10)\nproject(bench CXX)\nfind_package(CUDA REQUIRED)\n"
PROGRAM = "add_executable(app main.cu)\n"


def repeat(size: int, template: str) -> str:
    """One copy of `template` for each number, with `@` for the number."""
    return "".join(template.replace("@", str(number)) for number in range(size))


def project(code: str, others: Tree | None = None) -> Tree:
    return {"CMakeLists.txt": code, "main.cu": "int main() {}\n", **(others or {})}


def kernel(number: int) -> str:
    return f"__global__ void kernel{number}(int* x) {{ *x += 1; }}\nvoid run{number}() {{ kernel{number}<<<1, 1>>>(0); }}\n"


def kernels(size: int) -> Tree:
    return {f"k{number}.cu": kernel(number) for number in range(size)}


def files(size: int) -> Tree:
    lists = {f"d{number}/CMakeLists.txt": f"add_library(lib{number} k{number}.cu)\n" for number in range(size)}
    sources = {f"d{number}/k{number}.cu": kernel(number) for number in range(size)}
    return project(MODERN + repeat(size, "add_subdirectory(d@)\n"), lists | sources)


def projects(size: int) -> Tree:
    return {f"p{number}/{path}": text for number in range(size) for path, text in project(MODERN + PROGRAM).items()}


def targets(size: int) -> Tree:
    target = "add_executable(app@ main.cu)\ntarget_compile_definitions(app@ PRIVATE NUMBER=@)\n"
    return project(MODERN + repeat(size, target))


def legacy_targets(size: int) -> Tree:
    flags = "list(APPEND CUDA_NVCC_FLAGS -O3 -gencode arch=compute_75,code=sm_75)\n"
    return project(LEGACY + flags + repeat(size, "cuda_add_executable(app@ main.cu)\n"))


def legacy_folders(size: int) -> Tree:
    sample = LEGACY + "set(CUDA_NVCC_FLAGS -O3 -std=c++14)\ncuda_add_executable(app@ ../main.cu)\n"
    lists = {f"d{number}/CMakeLists.txt": sample.replace("@", str(number)) for number in range(size)}
    return project(LEGACY + repeat(size, "add_subdirectory(d@)\n"), lists)


def commands(size: int) -> Tree:
    return project(MODERN + repeat(size, "set(value@ text@)\nlist(APPEND all ${value@})\n") + PROGRAM)


def options(size: int) -> Tree:
    option = 'option(USE_@ "" OFF)\nif(USE_@)\n  string(APPEND CMAKE_CUDA_FLAGS " -DUSE_@")\nendif()\n'
    return project(MODERN + repeat(size, option) + PROGRAM)


def findings(size: int) -> Tree:
    target = "add_executable(app@ main.cu)\nset_target_properties(app@ PROPERTIES CUDA_ARCHITECTURES 7.5)\n"
    return project(MODERN + repeat(size, target))


def link_chain(size: int) -> Tree:
    libraries = repeat(size, "add_library(lib@ STATIC k@.cu)\n")
    links = "".join(f"target_link_libraries(lib{number} PUBLIC lib{number + 1})\n" for number in range(size - 1))
    return project(MODERN + libraries + links + PROGRAM + "target_link_libraries(app lib0)\n", kernels(size))


def source_size(size: int) -> Tree:
    return project(MODERN + PROGRAM, {"main.cu": "".join(map(kernel, range(size))) + "int main() {}\n"})


# Each with its smaller size, which is large enough that starting the process hides no growth.
GENERATORS: dict[str, tuple[Callable[[int], Tree], int]] = {
    "files": (files, 500),
    "projects": (projects, 200),
    "targets": (targets, 1000),
    "legacy targets": (legacy_targets, 500),
    "legacy folders": (legacy_folders, 200),
    "commands": (commands, 4000),
    "options": (options, 500),
    "findings": (findings, 500),
    "link chain": (link_chain, 300),
    "source size": (source_size, 5000),
}


def write(tree: Tree, folder: Path) -> Path:
    for name, text in tree.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return folder
