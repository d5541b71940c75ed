#!/bin/bash
# Usage: standin.sh DIR
# For a Debian machine with no Docker engine and no container registry, as root.
# Makes DIR/bin/docker, which runs podman with its storage in DIR, and the image
# "standin-tools": Debian with this machine's Go, Node and npm.
set -euo pipefail
mkdir -p "$1/bin"
cd -P "$1"
dir=$PWD

cat >storage.conf <<CONF
[storage]
driver = "overlay"
graphroot = "$dir/graph"
runroot = "$dir/run"
CONF
# The capabilities are Docker's defaults; podman's own are fewer.
cat >containers.conf <<CONF
[containers]
netns = "none"
cgroups = "no-conmon"
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
default_capabilities = ["AUDIT_WRITE","CHOWN","DAC_OVERRIDE","FOWNER","FSETID","KILL","MKNOD","NET_BIND_SERVICE","NET_RAW","SETFCAP","SETGID","SETPCAP","SETUID","SYS_CHROOT"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = "$dir/tmp"
CONF
cat >bin/docker <<SHIM
#!/bin/sh
export CONTAINERS_STORAGE_CONF="$dir/storage.conf" CONTAINERS_CONF="$dir/containers.conf"
case \$1 in
run) shift; exec podman run --pull=never --cgroup-parent=. "\$@" ;;
create) shift; exec podman create --pull=never "\$@" ;;
build) shift; exec podman build --pull-never --network=none \\
  --build-arg GO_IMAGE=standin-tools --build-arg RUNTIME_IMAGE=standin-tools \\
  -v "$(go env GOMODCACHE)/cache/download:/mods:ro" --build-arg GOPROXY=file:///mods "\$@" ;;
esac
exec podman "\$@"
SHIM
chmod +x bin/docker
if bin/docker image exists standin-tools; then exit; fi

mmdebstrap --mode=root --variant=apt --include=git,ca-certificates,procps,gcc,libc6-dev bookworm base.tar
bin/docker import base.tar standin-base
mkdir -p context/node/bin context/node/lib/node_modules
cp -a "$(go env GOROOT)/." context/go
cp -L "$(command -v node)" context/node/bin/
cp -a "$(npm root -g)/npm" context/node/lib/node_modules/
ln -sf ../lib/node_modules/npm/bin/npm-cli.js context/node/bin/npm
ln -sf ../lib/node_modules/npm/bin/npx-cli.js context/node/bin/npx
cat >context/Dockerfile <<'IMAGE'
FROM standin-base
COPY go /opt/go
COPY node /opt/node
ENV PATH=/opt/go/bin:/opt/node/bin:/usr/sbin:/usr/bin GOTOOLCHAIN=local
IMAGE
bin/docker build -t standin-tools context
rm -rf base.tar context
