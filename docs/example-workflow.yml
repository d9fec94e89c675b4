# Copy to .github/workflows/, and set the repository variable CMAKE_CUDA_LINT_URL to this project's git URL.
name: cmake-cuda-lint

on: [push, pull_request]

jobs:
  lint:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: recursive
      - run: cargo install --locked --git "$URL" cmake-cuda-lint
        env:
          URL: ${{ vars.CMAKE_CUDA_LINT_URL }}
      - run: cmake-cuda-lint --output-format github
