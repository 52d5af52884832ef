# Sample data: invented queues and an invented alert.
apiVersion: jobs.example.org/v1beta1
kind: Queue
name: invoices
alert: histogram_quantile(0.9, rate(lockkeeper_job_wait_seconds_bucket[5m])) > 60
