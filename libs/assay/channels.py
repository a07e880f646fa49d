"""How every channel, a client's or a service's, finds its replicas and notices a lost one."""


def channel_options(*, message_bytes: int, ping_ms: int) -> list[tuple[str, str | int]]:
    return [
        ("grpc.lb_policy_name", "round_robin"),
        ("grpc.enable_http_proxy", 0),
        ("grpc.max_receive_message_length", message_bytes),
        ("grpc.dns_min_time_between_resolutions_ms", 1000),
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.min_reconnect_backoff_ms", 5000),  # despite its name, how long an attempt to connect may take
        ("grpc.max_reconnect_backoff_ms", 1000),
        ("grpc.keepalive_time_ms", ping_ms),
        ("grpc.keepalive_timeout_ms", ping_ms),
        ("grpc.http2.ping_timeout_ms", ping_ms),
        ("grpc.http2.max_pings_without_data", 0),
    ]
