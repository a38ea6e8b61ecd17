# From the repository's root: docker build -f deploy/Dockerfile -t solrctl .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY Cargo.toml Cargo.lock ./
COPY src src
COPY lab lab
RUN cargo install --locked --path . --root /out

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /out/bin/solrctl /usr/local/bin/solrctl
ENTRYPOINT ["/usr/local/bin/solrctl"]
