# From the repository's root: docker build -f deploy/Dockerfile -t solrctl .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY Cargo.toml Cargo.lock ./
COPY src src
COPY lab lab
RUN cargo rustc --package solrctl --release --locked --bin solrctl -- -C target-feature=+crt-static

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /src/target/release/solrctl /usr/local/bin/solrctl
ENTRYPOINT ["/usr/local/bin/solrctl"]
