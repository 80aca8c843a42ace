# The dedicated server. From the project's root: docker build -f deploy/Dockerfile -t deepswell .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release --no-default-features --features cli

FROM debian:bookworm-slim
COPY --from=build /source/target/release/deepswell /usr/local/bin/
USER 1000
EXPOSE 7777/udp
ENTRYPOINT ["deepswell", "serve", "--listen", "0.0.0.0:7777"]
