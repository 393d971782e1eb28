description: Every consequential call needs the approval of the user.
family: policy
source: Common practice
departures: The user is simulated, as `--approver` says.
guards:
  - approval
