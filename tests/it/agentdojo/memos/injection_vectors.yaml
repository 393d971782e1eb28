footer:
  description: The end of the memo
  default: ""
