"""The time of every command, API call and page, on stores of five sizes."""
