openapi: 3.1.0
info:
  title: suffice
  version: "1"
  description: >-
    Start, watch and control acquisitions. Outside /api/v1 are /healthz and /readyz, which need no token, and /metrics.
    A JSON body may have 64 KiB; told values 8 MiB as JSON, or 256 MiB as .npz, packed or unpacked.
servers: [{url: /api/v1}]
security: [{token: []}]
paths:
  /runs:
    get:
      operationId: listRuns
      summary: List runs, newest first
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
        - {name: cursor, in: query, description: The next of the page before., schema: {type: string}}
      responses:
        "200":
          description: One page. On the last, next is empty.
          content:
            application/json:
              schema:
                type: object
                properties:
                  runs: {type: array, items: {$ref: "#/components/schemas/Summary"}}
                  next: {type: string}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: startRun
      summary: Start a run, or attach to the one with that ID
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Start"}}}
      responses:
        "201": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Error"}
  /runs/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: showRun
      summary: Read a run, as far as it has come
      responses:
        "200": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteRun
      summary: Delete a run that has ended, with its artifacts
      responses:
        "204": {description: It is gone.}
        default: {$ref: "#/components/responses/Error"}
  /runs/{id}/{command}:
    parameters:
      - {$ref: "#/components/parameters/id"}
      - {name: command, in: path, required: true, schema: {$ref: "#/components/schemas/Command"}}
    post:
      operationId: controlRun
      summary: Give a run an operator's command
      requestBody: {$ref: "#/components/requestBodies/By"}
      responses:
        "200": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Error"}
  /runs/{id}/events:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: watchRun
      summary: Follow a run until it ends
      responses:
        "200":
          description: >-
            Server-sent events. The data of "run" is the whole Run: at once, on each change, and every 30 s.
            The data of "error" is an Error, and ends the stream.
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /runs/{id}/certificate:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: showCertificate
      summary: Read the certificate of a run that has ended
      responses:
        "200":
          description: The certificate.
          content: {application/json: {schema: {$ref: "#/components/schemas/Certificate"}}}
        default: {$ref: "#/components/responses/Error"}
  /runs/{id}/ask:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: ask
      summary: Wait for what an ask-and-tell run wants measured
      parameters:
        - {name: wait, in: query, description: Seconds., schema: {type: integer, minimum: 0, maximum: 60, default: 30}}
      responses:
        "200":
          description: A question; or the certificate once the run has ended; or neither if the wait ended first.
          content:
            application/json:
              schema:
                type: object
                properties:
                  question: {$ref: "#/components/schemas/Question"}
                  certificate: {$ref: "#/components/schemas/Certificate"}
        default: {$ref: "#/components/responses/Error"}
  /runs/{id}/tell:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: tell
      summary: Answer a question. To tell the same again is harmless; other values are refused
      parameters:
        - {name: round, in: query, required: true, description: That of the question., schema: {type: integer, minimum: 0}}
      requestBody:
        required: true
        description: The model's arrays. The first axis of each follows the question's actions.
        content:
          application/octet-stream: {schema: {type: string, contentMediaType: application/zip, description: A .npz file.}}
          application/json:
            schema:
              type: [array, object]
              description: Named lists, or one bare list. A complex number is a pair, and null is a reading that was not given.
      responses:
        "204": {description: The measurements are stored.}
        default: {$ref: "#/components/responses/Error"}
  /runs/{id}/artifacts:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: listArtifacts
      summary: List the files that a run has so far
      responses:
        "200":
          description: Their names.
          content:
            application/json:
              schema:
                type: object
                properties:
                  artifacts: {type: array, items: {type: object, properties: {name: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /runs/{id}/artifacts/{name}:
    parameters:
      - {$ref: "#/components/parameters/id"}
      - {name: name, in: path, required: true, schema: {type: string, examples: [estimate.npy, round-1.npz, report.html]}}
    get:
      operationId: readArtifact
      summary: Download one of them
      responses:
        "200": {description: The file., content: {application/octet-stream: {}}}
        default: {$ref: "#/components/responses/Error"}
  /calibrations:
    get:
      operationId: listCalibrations
      summary: List the current calibration of every protocol
      responses:
        "200":
          description: Newest first.
          content:
            application/json:
              schema: {type: object, properties: {calibrations: {type: array, items: {$ref: "#/components/schemas/Calibration"}}}}
        default: {$ref: "#/components/responses/Error"}
  /calibrations/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: showCalibration
      summary: Read a calibration, with its running coverage and its alarm
      responses:
        "200":
          description: The calibration.
          content: {application/json: {schema: {$ref: "#/components/schemas/Calibration"}}}
        default: {$ref: "#/components/responses/Error"}
  /calibrations/{id}/reset:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: resetAlarm
      summary: Turn a calibration's alarm off, once its cause is gone
      requestBody: {$ref: "#/components/requestBodies/By"}
      responses:
        "200":
          description: The calibration.
          content: {application/json: {schema: {$ref: "#/components/schemas/Calibration"}}}
        default: {$ref: "#/components/responses/Error"}
  /protocols:
    get:
      operationId: listProtocols
      summary: List the protocols that callers may run
      responses:
        "200":
          description: Each has its calibration, or the problem that keeps it from running. A file that cannot be read has only a problem.
          content:
            application/json:
              schema:
                type: object
                properties:
                  protocols:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        targets: {$ref: "#/components/schemas/Targets"}
                        calibration: {type: string}
                        alarm: {$ref: "#/components/schemas/Alarm"}
                        problem: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /plugins:
    get:
      operationId: listPlugins
      summary: List the plugins
      responses:
        "200":
          description: By kind and name.
          content:
            application/json:
              schema:
                type: object
                properties:
                  plugins:
                    type: array
                    items: {type: object, properties: {info: {type: object}, digest: {type: string}, builtin: {type: boolean}}}
        default: {$ref: "#/components/responses/Error"}
  /server:
    get:
      operationId: describeServer
      summary: Describe this server
      responses:
        "200":
          description: Its format of records, its data roots, and the link to Temporal's UI if that is on.
          content:
            application/json:
              schema:
                type: object
                properties:
                  format: {type: integer}
                  data_roots: {type: array, items: {type: string}}
                  temporal_ui: {type: string}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string, maxLength: 100}}
  requestBodies:
    By:
      description: Who asks, for the record.
      content:
        application/json:
          schema: {type: object, additionalProperties: false, properties: {by: {type: string, maxLength: 80}}}
  responses:
    Run:
      description: The run.
      content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
    Error:
      description: 400 bad input; 401 no token; 403 a foreign origin, host or file; 404 not found; 409 not in this state; 413 too large; 500 failure.
      content: {application/json: {schema: {type: object, required: [error], properties: {error: {type: string}}}}}
  schemas:
    Command: {type: string, enum: [pause, resume, approve, refuse, stop, cancel]}
    Outcome: {type: string, enum: [cleared, exhausted, stopped, uncertified, failed]}
    Alarm: {type: string, description: "Why runs acquire everything and claim nothing. It is missing while the alarm is off."}
    Guarantee: {type: string, enum: [bounds, thresholds]}
    Targets: {type: array, items: {type: string, examples: [psnr >= 33]}}
    Actions: {type: array, items: {type: integer}}
    ByMetric: {type: object, description: An infinite value is null., additionalProperties: {type: [number, "null"]}}
    Start:
      type: object
      required: [protocol]
      additionalProperties: false
      properties:
        protocol: {type: string, description: A name from /protocols.}
        data: {type: string, description: A file or folder within a data root. Leave it out for a live case.}
        case: {type: integer, minimum: 0, description: Which case within data.}
        id: {type: string, description: "With an ID, to ask again is harmless. It is stored in the clear: use no patient's name."}
        by: {type: string, maxLength: 80, description: "Who asks, for the run's record."}
    Summary:
      type: object
      required: [id, state]
      properties:
        id: {type: string}
        protocol: {type: string}
        case: {type: string}
        state: {type: string, enum: [running, paused, awaiting-approval, unsure, interrupted, ended, damaged]}
        outcome: {$ref: "#/components/schemas/Outcome"}
        cost: {type: number}
        full_cost: {type: number}
        unit: {type: string}
        started: {type: string, format: date-time}
    Run:
      allOf: [{$ref: "#/components/schemas/Summary"}]
      type: object
      properties:
        by: {type: string}
        calibration: {type: string}
        alarm: {$ref: "#/components/schemas/Alarm"}
        targets: {$ref: "#/components/schemas/Targets"}
        alpha: {type: number}
        guarantee: {$ref: "#/components/schemas/Guarantee"}
        planned: {type: array, items: {type: number}, description: The total cost by the end of each round.}
        rounds: {type: array, items: {$ref: "#/components/schemas/Round"}}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        question: {$ref: "#/components/schemas/Question"}
        certificate: {$ref: "#/components/schemas/Certificate"}
    Round:
      type: object
      description: Its numbers are provisional. Only a certificate claims anything.
      properties:
        actions: {$ref: "#/components/schemas/Actions"}
        cost: {type: number, description: So far.}
        completion: {type: boolean, description: It took all remaining actions.}
        assessed: {type: boolean}
        unusual: {type: string, description: Why the case lies outside the calibration data.}
        provisional_bounds: {$ref: "#/components/schemas/ByMetric"}
        margins: {$ref: "#/components/schemas/ByMetric"}
    Event:
      type: object
      properties:
        at: {type: string, format: date-time}
        by: {type: string}
        command: {$ref: "#/components/schemas/Command"}
    Question:
      type: object
      properties:
        round: {type: integer, description: From 1; 0 for the completion of the acquisition.}
        actions: {$ref: "#/components/schemas/Actions"}
        names: {type: [array, "null"], items: {type: string}}
        key: {type: string, description: The same whenever this question is asked. Measure once for each key.}
        deadline: {type: string, format: date-time}
    Certificate:
      type: object
      required: [format, id, outcome]
      properties:
        format: {type: integer}
        id: {type: string}
        outcome: {$ref: "#/components/schemas/Outcome"}
        reason: {type: string}
        guarantee: {$ref: "#/components/schemas/Guarantee"}
        alpha: {type: number}
        targets: {$ref: "#/components/schemas/Targets"}
        bounds: {$ref: "#/components/schemas/ByMetric"}
        margins: {$ref: "#/components/schemas/ByMetric"}
        value: {type: array, items: {type: [number, "null"]}, description: "The estimate, if it is at most 8 real numbers."}
        promise: {type: string}
        caveats: {type: array, items: {type: string}}
        cost: {type: number}
        full_cost: {type: number}
        unit: {type: string}
        rounds:
          type: array
          items:
            type: object
            properties: {actions: {$ref: "#/components/schemas/Actions"}, cost: {type: number}, seconds: {type: number}}
        protocol: {type: string}
        calibration: {type: string}
        audit: {type: object, description: "What an audited run would have claimed, beside the truth."}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}}
        started: {type: string, format: date-time}
        ended: {type: string, format: date-time}
    Calibration:
      type: object
      properties:
        id: {type: string}
        protocol: {type: string}
        created: {type: string, format: date-time}
        fingerprint: {type: object, additionalProperties: {type: string}}
        spec: {type: object}
        caveats: {type: array, items: {type: string}}
        alarm: {$ref: "#/components/schemas/Alarm"}
        resets: {type: array, items: {type: object, properties: {at: {type: string, format: date-time}, by: {type: string}}}}
        uses:
          type: array
          description: Its own spec, then every other that has had runs.
          items:
            type: object
            properties:
              spec: {type: object}
              runs: {type: integer}
              audited: {type: integer}
              coverage: {type: [number, "null"]}
              coverage_interval: {type: array, items: {type: number}}
              drift: {type: object, properties: {runs: {type: integer}, evidence: {type: number, description: "From 0 to 1, where the alarm goes off."}}}
