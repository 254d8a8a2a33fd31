"""What running text holds, in any format: dates and mentions of issues."""
