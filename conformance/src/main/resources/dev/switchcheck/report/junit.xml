<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="switchcheck">
{{#suites}}
  <testsuite name="{{name}}" tests="{{tests}}" failures="{{failures}}" errors="{{errors}}" skipped="{{skipped}}">
    <properties><property name="seed" value="{{seed}}"/></properties>
{{#cases}}
    <testcase classname="{{className}}" name="{{check}}" time="{{seconds}}">{{#element}}<{{element}} message="{{message}}">{{text}}</{{element}}>{{/element}}</testcase>
{{/cases}}
  </testsuite>
{{/suites}}
</testsuites>
