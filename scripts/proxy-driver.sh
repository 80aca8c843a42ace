# Sourced after setup.sh: builds tests/drivers/proxy_driver.c, and defines `with_proxy`, which runs a command on it.
# shellcheck shell=bash
install_packages "${RUNTIME_PACKAGES[@]}" libvulkan-dev
tools=$(realpath -m "${CARGO_TARGET_DIR:-target}/drivers")
mkdir -p "$tools"
gcc -shared -fPIC -Wall -Werror tests/drivers/proxy_driver.c -o "$tools/proxy_driver.so" -ldl
printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "./proxy_driver.so", "api_version": "1.3.0"}}\n' \
  >"$tools/proxy_driver.json"

# with_proxy [PROXY_NAME=value]... COMMAND...
with_proxy() {
  env VK_ICD_FILENAMES="$tools/proxy_driver.json" PROXY_DRIVER=libvulkan_lvp.so "$@"
}
