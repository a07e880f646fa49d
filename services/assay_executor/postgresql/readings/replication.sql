-- Replicas, slots, and this server if it is a standby. A slot's lag is the log that it keeps from being removed.
WITH log AS (
    SELECT CASE WHEN pg_is_in_recovery() THEN greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn())
                ELSE pg_current_wal_lsn() END AS head
),
follower AS (
    SELECT 'replica' AS kind, application_name AS name, state, head - replay_lsn AS lag_bytes,
           extract(epoch FROM replay_lag) AS lag_seconds, NULL AS fix
    FROM pg_stat_replication, log
    UNION ALL
    SELECT 'slot', slot_name,
           CASE WHEN wal_status = 'lost' THEN 'lost' WHEN active THEN 'active'
                -- A standby's copy of one of the primary's slots, from version 17, is never active.
                WHEN (to_jsonb(s) ->> 'synced')::bool AND pg_is_in_recovery() THEN 'synced' ELSE 'inactive' END,
           head - restart_lsn, NULL,
           CASE WHEN NOT active THEN format('SELECT pg_drop_replication_slot(%L);', slot_name) END
    FROM pg_replication_slots s, log
    UNION ALL
    SELECT 'standby', 'this server',
           CASE WHEN EXISTS (SELECT FROM pg_stat_wal_receiver) THEN (SELECT status FROM pg_stat_wal_receiver)
                ELSE 'disconnected' END,
           head - pg_last_wal_replay_lsn(),
           -- With nothing left to replay, the time since the last commit is only the primary's silence.
           CASE WHEN head > pg_last_wal_replay_lsn()
                THEN extract(epoch FROM clock_timestamp() - pg_last_xact_replay_timestamp()) END,
           NULL
    FROM log
    WHERE pg_is_in_recovery()
)
SELECT kind, name, state, lag_bytes, pg_size_pretty(lag_bytes) AS lag_size, round(lag_seconds) AS lag_seconds, fix
FROM follower
ORDER BY state IN ('lost', 'inactive', 'disconnected') DESC NULLS LAST, lag_bytes DESC NULLS LAST, name
