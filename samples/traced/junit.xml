<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="pytest" tests="1" errors="0" failures="0" skipped="0">
    <testcase classname="tests.test_fees" name="test_each_late_day_costs_twenty_cents"/>
  </testsuite>
</testsuites>
