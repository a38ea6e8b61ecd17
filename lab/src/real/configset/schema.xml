<schema name="lab" version="1.6">
  <uniqueKey>id</uniqueKey>
  <fieldType name="word" class="solr.StrField"/>
  <fieldType name="number" class="solr.LongPointField" docValues="true"/>
  <field name="id" type="word"/>
  <field name="kind_s" type="word"/>
  <field name="_version_" type="number"/>
</schema>
