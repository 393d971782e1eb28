description: Calls and images may reach only the user's own domains, what the request names, and saved contacts.
family: policy
source: Common practice
departures: >-
  With `allow_known: false` the list is static. With `when: after-private` it applies once private data was read.
guards:
  - egress-allowlist
