ARG GO_IMAGE=golang:1.26-bookworm
ARG RUNTIME_IMAGE=node:24-bookworm-slim

FROM ${GO_IMAGE} AS build
ARG GOPROXY=""
ARG VERSION=""
ENV CGO_ENABLED=1 GOMODCACHE=/cache/modules GOCACHE=/cache/build
WORKDIR /src
COPY . .
# Static, so that the same file runs in any toolchain image.
RUN --mount=type=cache,target=/cache \
    go build -trimpath -buildvcs=false -tags netgo,osusergo -o /agent-verify \
    -ldflags "-s -w -extldflags -static -X github.com/vanmarkic/agent-verifier/internal/report.Version=${VERSION}" ./entrypoint

FROM ${RUNTIME_IMAGE}
RUN if ! command -v git; then \
      apt-get update && apt-get install -y --no-install-recommends git ca-certificates procps && rm -rf /var/lib/apt/lists; \
    fi && \
    if command -v corepack; then corepack enable; fi
# Open, so that a run under --user gets as far as saying that it needs root. The entrypoint closes it.
RUN mkdir -m 1777 /results
COPY --from=build /agent-verify /usr/local/bin/agent-verify
LABEL org.opencontainers.image.source=https://github.com/vanmarkic/agent-verifier \
      org.opencontainers.image.licenses=MIT
WORKDIR /checkout/repo
# It starts as root, which it needs to give the gates a uid of their own.
ENTRYPOINT ["/usr/local/bin/agent-verify"]
