openapi: "3.1.0"
info:
  title: Berth
  version: "1"
  description: >-
    Hosts, jobs and leases, as the allocator sees them. Objects are those that the commands print with --json.
    Answers may gain fields, so ignore those that you do not know.
servers: [{url: /}]
security: [{token: []}]
paths:
  /api/v1/hosts:
    get:
      operationId: listHosts
      summary: List hosts, in order of name
      parameters:
        - {name: site, in: query, schema: {type: string}, description: Only those at this site}
        - {name: state, in: query, schema: {type: string}, description: Only those in this state}
        - {name: fits, in: query, schema: {type: string}, description: Flags. Only the hosts that could each start that request now}
        - &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - &cursor {name: cursor, in: query, schema: {type: string}, description: Opaque; it comes in a page's next}
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/HostPage"}}}}
        default: &problem {$ref: "#/components/responses/Problem"}
  /api/v1/hosts/{name}:
    get:
      operationId: getHost
      summary: Show a host
      parameters:
        - &name {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200": {description: The host, content: {application/json: {schema: {$ref: "#/components/schemas/Host"}}}}
        default: *problem
  /api/v1/jobs:
    get:
      operationId: listJobs
      summary: List jobs, in order of id
      parameters:
        - {name: user, in: query, schema: {type: string}, description: "Only these users', by name or number, with commas between them"}
        - {name: state, in: query, schema: {type: string}, description: "Only those in these states, with commas between them"}
        - {name: array, in: query, schema: {type: integer}, description: Only the records of this array}
        - &since {name: ended_since, in: query, schema: {type: string, format: date-time}, description: Also those that ended at this time or later}
        - *limit
        - *cursor
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/JobPage"}}}}
        default: *problem
    post:
      operationId: submitJob
      summary: Queue a script
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewJob"}}}}
      responses:
        "201": &job {description: The job, content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
        default: *problem
  /api/v1/jobs/{id}:
    get:
      operationId: getJob
      summary: Show a job, however long ago it ended
      parameters:
        - &id {name: id, in: path, required: true, schema: {type: integer}}
      responses: {"200": *job, default: *problem}
    delete:
      operationId: cancelJob
      summary: Cancel a job, or the whole array that has this id
      parameters: [*id]
      responses: {"200": *job, default: *problem}
  /api/v1/jobs/{id}/why:
    get:
      operationId: explainJob
      summary: Say why a job waits, or what it got
      parameters: [*id]
      responses:
        "200": &answer {description: "The answer, whatever its verdict", content: {application/json: {schema: {$ref: "#/components/schemas/Answer"}}}}
        default: *problem
  /api/v1/place:
    post:
      operationId: place
      summary: Say where a request would go now, or why not and what would work. Nothing is booked
      requestBody: &question {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Question"}}}}
      responses: {"200": *answer, default: *problem}
  /api/v1/when:
    post:
      operationId: when
      summary: Find the earliest slots for a request, which needs --time. Nothing is booked
      requestBody: *question
      responses:
        "200": {description: "Up to five slots, or why there is none", content: {application/json: {schema: {$ref: "#/components/schemas/Search"}}}}
        default: *problem
  /api/v1/leases:
    get:
      operationId: listLeases
      summary: List leases, oldest first
      parameters: [*since, *limit, *cursor]
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/LeasePage"}}}}
        default: *problem
    post:
      operationId: createLease
      summary: Book hardware, or with --wait keep a place in line
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewLease"}}}}
      responses:
        "201": &lease {description: The lease, content: {application/json: {schema: {$ref: "#/components/schemas/Lease"}}}}
        default: *problem
  /api/v1/leases/{name}:
    get:
      operationId: getLease
      summary: Show the newest lease of this name
      parameters: [*name]
      responses: {"200": *lease, default: *problem}
    patch:
      operationId: renewLease
      summary: Move a lease's end. It keeps all its hardware until then, or stays as it is
      parameters: [*name]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Renewal"}}}}
      responses: {"200": *lease, default: *problem}
    delete:
      operationId: releaseLease
      summary: End a lease and cancel its jobs, or give up its place in line
      parameters: [*name]
      responses: {"200": *lease, default: *problem}
  /api/v1/openapi.json:
    get:
      operationId: describe
      summary: This document
      responses:
        "200": {description: OpenAPI 3.1, content: {application/json: {schema: {type: object, additionalProperties: {}}}}}
        default: *problem
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: From `berth token --api`}
  responses:
    Problem:
      description: What went wrong, as in RFC 9457
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    Flags:
      description: Flags as the commands take them, in one text that is quoted as in a shell, or word by word
      type: [string, array]
      items: &text {type: string}
      examples: ["--gpus=2 --gpu-link=NV", ["--gpus=2", "--gpu-link=NV"]]
    Question:
      type: object
      required: [flags]
      additionalProperties: false
      properties:
        flags: &flags {$ref: "#/components/schemas/Flags"}
    NewJob:
      type: object
      required: [script]
      additionalProperties: false
      properties:
        script: {type: string, description: "It starts with #!, and its #SBATCH lines count where flags says nothing"}
        flags: *flags
        arguments: &texts {type: array, items: *text}
        environment: {type: object, additionalProperties: *text, description: "Variables beside HOME, USER, LOGNAME and a plain PATH"}
    NewLease:
      type: object
      required: [name, flags]
      additionalProperties: false
      properties: {name: *text, flags: *flags}
    Renewal:
      type: object
      description: One of the two
      additionalProperties: false
      properties:
        time: {type: string, description: "Its new length from its start, such as 8h; with + so much more"}
        until: {type: string, description: Its new end}
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: *text
        title: *text
        status: &whole {type: integer}
        detail: {type: string, description: For people; its words may change}
        answer: {$ref: "#/components/schemas/Search", description: Why the hardware cannot be had and what would work}
    HostPage:
      type: object
      required: [hosts]
      properties:
        hosts: {type: array, items: {$ref: "#/components/schemas/Host"}}
        next: &next {type: string, description: The path and query of the next page. Only the last page has none}
    JobPage:
      type: object
      required: [jobs]
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
        next: *next
    LeasePage:
      type: object
      required: [leases]
      properties:
        leases: {type: array, items: {$ref: "#/components/schemas/Lease"}}
        next: *next
    Host:
      type: object
      required: [name, site, state, cpus, free_cpus, memory_mib, free_memory_mib, confinement, devices, jobs, out_of_service]
      properties:
        name: *text
        site: *text
        state: {type: string, enum: [idle, in use, full, leased, maintenance, out, not responding]}
        cpus: *whole
        free_cpus: *whole
        memory_mib: *whole
        free_memory_mib: *whole
        confinement:
          type: object
          required: [enforced, not_enforced]
          properties:
            mechanism: *text
            enforced: *texts
            not_enforced: {type: object, additionalProperties: *text, description: The reason for each}
        devices:
          type: array
          items:
            type: object
            required: [name, kind, model, free]
            properties:
              name: *text
              kind: *text
              model: *text
              free: {type: number, description: "The part that nothing holds, from 0 to 1"}
        jobs:
          type: array
          items:
            type: object
            required: [id, user, cpus, memory_mib, devices]
            properties:
              id: *whole
              user: *text
              cpus: &ids {type: array, items: *whole}
              cpu_count: &counted {type: integer, description: "On Kubernetes, where Berth cannot choose cores and cpus is empty"}
              memory_mib: *whole
              devices: *texts
        leases:
          type: array
          items:
            type: object
            required: [name, user, cpus, memory_mib, devices]
            properties: {name: *text, user: *text, cpus: *ids, cpu_count: *counted, memory_mib: *whole, devices: *texts}
        out_of_service:
          type: array
          items:
            type: object
            required: [reason]
            properties:
              device: {type: string, description: Absent if it is the whole host}
              reason: *text
    Part:
      type: object
      description: What is given on one host
      required: [name, devices]
      properties:
        name: *text
        site: *text
        cpus: *ids
        cpu_count: *counted
        memory_mib: *whole
        memory_mib_by_numa_node: {type: object, additionalProperties: *whole}
        disk_mib: *whole
        devices: *texts
        share: {type: number, description: The fraction of the card that is shared}
        tasks:
          type: array
          items:
            type: object
            required: [rank, cpus, devices]
            properties: {rank: *whole, cpus: *ids, cpu_count: *counted, devices: *texts, affinity: *ids, numa_nodes: *ids}
    Job:
      type: object
      required: [id, name, user, state, flags, hosts, submitted, elapsed_seconds]
      properties:
        id: *whole
        array: *whole
        indices: {type: string, description: The elements of the array that this record stands for}
        name: *text
        user: *text
        state:
          type: string
          enum: [pending, running, completing, completed, failed, cancelled, timeout, host_failed, deadline, preempted, out_of_memory]
        flags: *text
        time_limit_seconds: *whole
        partition: *text
        hosts: &parts {type: array, items: {$ref: "#/components/schemas/Part"}}
        submitted: &time {type: string, format: date-time}
        started: *time
        ended: *time
        elapsed_seconds: *whole
        exit_code: *whole
        signal: *whole
        note: *text
        lease: *text
        in_doubt: {type: boolean, description: One of its hosts is silent}
        start: {type: string, format: date-time, description: Its planned start}
        why: {type: string, description: Why it waits}
    Answer:
      type: object
      required: [verdict, notes]
      properties:
        verdict: &verdict {type: string, enum: [now, later, never, invalid, unknown]}
        why: *text
        start: *time
        planned_hosts: *texts
        now_with: {type: string, description: A --time with which it would start now}
        notes: *texts
        partition: *text
        hosts: *parts
        conflict: &conflict {type: string, description: The fewest of its flags that fail in the same way}
        suggestions: &suggestions
          type: array
          items:
            type: object
            required: [change, flags, verdict]
            properties: {change: *text, flags: *text, verdict: *verdict}
    Slot:
      type: object
      required: [start, end, hosts]
      properties: {start: *time, end: *time, hosts: *parts}
    Search:
      type: object
      required: [verdict]
      properties:
        slots: {type: array, items: {$ref: "#/components/schemas/Slot"}}
        verdict: *verdict
        why: *text
        start: *time
        planned_hosts: *texts
        notes: *texts
        conflict: *conflict
        suggestions: *suggestions
        later: {$ref: "#/components/schemas/Slot", description: The first slot after the window}
    Lease:
      type: object
      required: [name, state, start, end, hosts, length_seconds, user, users, project, created, maintenance, impaired, note, parts]
      properties:
        name: *text
        state: {type: string, enum: [waiting, booked, active, clearing, ended]}
        start: &perhaps {type: [string, "null"], format: date-time}
        end: *perhaps
        hosts: *parts
        place_in_line: *whole
        start_by: *time
        length_seconds: *whole
        user: {type: string, description: Its owner}
        users: *texts
        project: *text
        created: *time
        maintenance: {type: boolean}
        impaired: {type: boolean, description: Some of its hardware is out of service}
        note: *text
        parts:
          type: array
          items:
            type: object
            required: [name, flags, hosts]
            properties: {name: *text, flags: *text, hosts: *parts}
        jobs: {type: array, items: *whole, description: The jobs in it; only when one lease is asked for}
