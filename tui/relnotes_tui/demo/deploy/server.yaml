# Sample data: an invented deployment of the invented Lockkeeper.
image: lockkeeper:2.3.1
args:
  - --listen=:8420
  - --legacy-poll-interval=2s
  - --feature-gates=PriorityLanes=true
  # - --statsd-host-port=localhost:8125
env:
  LOCKKEEPER_DB_URL: postgres://db.example.org/jobs
