server:
  # Results and prompts are text and the pictures that were read, and no fixture reads one.
  - tools-call-image
  - tools-call-audio
  - tools-call-embedded-resource
  - tools-call-mixed-content
  - prompts-get-embedded-resource
  - prompts-get-with-image
  # These read `test://` addresses, and a resource is a page or a skill's file.
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  # Optional features that the server does not declare.
  - logging-set-level
  - tools-call-with-logging
  - resources-subscribe
  - resources-unsubscribe
  # No tool asks the user anything.
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
