// The rules of views and stored procedures. Sql.g4 imports them, and explains the notation.
grammar Objects;

objectStatement
  : viewDefinition                                                                    # defineView
  | 'DROP' 'VIEW' ifExists? tableName (',' tableName)* ('RESTRICT' | 'CASCADE')?      # dropViews
  ;

viewDefinition
  : ('CREATE' ('OR' replace='REPLACE')? | alter='ALTER')
    ('ALGORITHM' '=' algorithm=('UNDEFINED' | 'MERGE' | 'TEMPTABLE'))? definer? security?
    'VIEW' tableName ('(' columns+=identifier (',' columns+=identifier)* ')')?
    'AS' queryExpression ('WITH' ('CASCADED' | local='LOCAL')? check='CHECK' 'OPTION')?
  ;

definer: 'DEFINER' '=' ('CURRENT_USER' ('(' ')')? | user=nameOrString host=USER_VARIABLE?);
security: 'SQL' 'SECURITY' ('DEFINER' | 'INVOKER');

// Keywords of these rules that are not reserved.
objectWord
  : 'CASCADED' | 'DEFINER' | 'INVOKER' | 'MERGE' | 'OPTION' | 'SECURITY' | 'TEMPTABLE' | 'UNDEFINED'
  | 'VIEW'
  ;
