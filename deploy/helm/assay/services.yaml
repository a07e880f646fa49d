# What each service listens on, which services it calls, and what else it reaches. The templates are driven by this.
orchestrator: {port: 7410, calls: [context, gate], reaches: [store, model, issuers, otlp]}
gate: {port: 7411, calls: [executor], reaches: [store, otlp]}
context: {port: 7412, calls: [gate], reaches: [store, otlp]}
executor: {port: 7413, calls: [], reaches: [databases, otlp]}
console: {port: 7414, calls: [orchestrator], reaches: [issuers]}
