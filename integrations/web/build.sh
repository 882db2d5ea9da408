# shellcheck shell=bash
# What `serve` and `test` share. Sourcing it moves to this folder and readies the tools.

# A relative CARGO_TARGET_DIR is relative to where the script was started.
[[ ${CARGO_TARGET_DIR:-/} == /* ]] || CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR
cd "$(dirname "${BASH_SOURCE[0]}")" || exit
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}

wasm=wasm32-unknown-unknown
site=$CARGO_TARGET_DIR/site

has_wasm_target() { [[ -d $(rustc --print target-libdir --target $wasm) ]]; }

if ! has_wasm_target && command -v rustup >/dev/null; then
    rustup target add $wasm || true
fi
if ! has_wasm_target && command -v micromamba >/dev/null; then
    toolchain=$CARGO_TARGET_DIR/rust-wasm
    [[ -d $toolchain/lib/rustlib/$wasm ]] || micromamba create --yes --quiet --prefix "$toolchain" \
        --override-channels --channel conda-forge rust=1.96.0 rust-std-$wasm=1.96.0
    PATH=$toolchain/bin:$PATH
fi
if ! has_wasm_target; then
    echo "Rust has no $wasm target here. Install rustup, and run: rustup target add $wasm" >&2
    exit 1
fi
command -v python3 >/dev/null || ../../scripts/install-packages python3

# Usage: build_module PACKAGE FOLDER [CARGO ARGUMENTS]. Puts a wasm module and its JavaScript in FOLDER.
build_module() {
    cargo build --locked --release --target $wasm --package "$1" "${@:3}"
    cargo run --locked --quiet --package bindgen -- "$CARGO_TARGET_DIR/$wasm/release/${1//-/_}.wasm" "$2"
}

build_page() {
    build_module splinebend-web "$site"
    cp page/* "$site"
}
