# Temporal's dynamic settings for short activities: hand over each task at once, and do not call home.
history.transferProcessorMaxPollRPS: [{value: 1000}]
matching.numTaskqueueReadPartitions: [{value: 1}]
matching.numTaskqueueWritePartitions: [{value: 1}]
system.enableActivityEagerExecution: [{value: true}]
frontend.enableServerVersionCheck: [{value: false}]
