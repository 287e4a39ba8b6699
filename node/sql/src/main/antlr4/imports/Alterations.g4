// ALTER TABLE and RENAME TABLE.
parser grammar Alterations;

alteration
  : alterOption                                                           # alterHow
  | 'ADD' 'COLUMN'? ifNotExists? '(' tableElement (',' tableElement)* ')' # addElements
  | 'ADD' 'COLUMN'? ifNotExists? tableElement columnPlace?                # addElement
  | ('CHANGE' 'COLUMN'? ifExists? old=identifier | 'MODIFY' 'COLUMN'? ifExists?)
    tableElement columnPlace?                                             # changeColumn
  | 'ALTER' 'COLUMN'? identifier ('SET' 'DEFAULT' defaultValue | 'DROP' 'DEFAULT') # changeDefault
  | 'ALTER' ('COLUMN'? identifier 'SET' | index='INDEX' identifier) visibility # changeVisibility
  | 'DROP' ('PRIMARY' 'KEY' | keyWord ifExists? identifier)               # dropKey
  | 'DROP' (kind='FOREIGN' 'KEY' | kind=('CHECK' | 'CONSTRAINT'))
    ifExists? identifier                                                  # dropConstraint
  | 'ALTER' kind=('CHECK' | 'CONSTRAINT') identifier enforcement          # enforceCheck
  | 'DROP' 'COLUMN'? ifExists? identifier ('RESTRICT' | 'CASCADE')?       # dropColumn
  | 'RENAME' 'COLUMN' old=identifier 'TO' name=identifier                 # renameColumn
  | 'RENAME' keyWord old=identifier 'TO' name=identifier                  # renameKey
  | 'RENAME' ('TO' | 'AS' | '=')? tableName                               # renameTo
  | 'CONVERT' 'TO' characterSetWord (characterSetName | 'DEFAULT') collation? # convertText
  | ('DISABLE' | 'ENABLE') 'KEYS'                                         # switchKeys
  | 'FORCE'                                                               # forceRewrite
  | 'ORDER' 'BY' orderedColumn (',' orderedColumn)*                       # orderRows
  | ('ADD' | 'DROP' | 'TRUNCATE' | 'REBUILD' | 'OPTIMIZE' | 'ANALYZE') 'PARTITION'
    {refuse("ALTER TABLE ... PARTITION");}                                # changePartitions
  | partitioning                                                          # partitionRows
  | 'REMOVE' 'PARTITIONING'                                               # removePartitioning
  | createOption+                                                         # changeOptions
  ;

orderedColumn: identifier ('ASC' | 'DESC')?;
columnPlace: 'FIRST' | 'AFTER' identifier;
alterOption: ('ALGORITHM' | 'LOCK') '='? (identifier | 'DEFAULT');
renaming: from=tableName 'TO' to=tableName;

alterationWord: 'AFTER' | 'MODIFY';
